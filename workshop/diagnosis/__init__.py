"""`why` and `repair`: what is wrong with a puzzle, and the fewest changes that mend it.

Other packages may use `mended_file`, `oracle`, `repair`, `why`.
"""
