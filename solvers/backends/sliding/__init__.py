"""Searches through the moves of a puzzle, and what they need for sliding puzzles."""
