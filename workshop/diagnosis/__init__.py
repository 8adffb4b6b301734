"""`why` and `repair`: what is wrong with a Sudoku, and the fewest changes that mend it.

Other packages may use `mended_file`, `oracle`, `repair`, `why`.
"""
