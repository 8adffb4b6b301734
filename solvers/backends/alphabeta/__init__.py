"""Backends for games of two players. docs/othello.md says how they work."""
