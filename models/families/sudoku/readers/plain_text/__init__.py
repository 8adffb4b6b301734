"""Parses plain text: splits lines, groups them into puzzles, and reads digits and pencil marks.

Other packages may use `reader`.
"""
