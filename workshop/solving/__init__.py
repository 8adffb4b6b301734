"""`solve`, `count` and `verify`, for every family: one checked answer for each puzzle.

Other packages may use `answers`, `questions`.
"""
