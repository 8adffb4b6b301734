"""Making puzzles. docs/generating.md says how."""
