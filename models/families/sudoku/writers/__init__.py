"""Writing puzzles to files. `_catalogue` lists the formats."""
