"""Sudoku in CSV files and workbooks: one in each row, or drawn in the cells.

Other packages use nothing in it.
"""
