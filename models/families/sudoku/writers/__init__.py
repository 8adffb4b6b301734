"""Writes Sudoku to files. To add a format, write its function and list it in `formats`.

Other packages may use `conversions`, `formats`, `write`.
"""
