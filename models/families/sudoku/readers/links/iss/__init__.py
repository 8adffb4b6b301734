"""The constraint strings of Interactive Sudoku Solver (ISS). Start at `reader`.

Other packages use nothing in it.
"""
