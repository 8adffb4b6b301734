"""Generates Sudoku and sliding puzzles, and compares the methods that do so.

Other packages may use `series`, `sliding`, `suites`, `target`.
"""
