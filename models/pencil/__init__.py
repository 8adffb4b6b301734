"""What the pencil-puzzle genres of `models/families/` share. It names no genre.

A genre subclasses a class of `kinds`. It declares its clues as `layers`, checks a solution with
the vocabulary of `checks`, states its Model with that of `constraints`, draws on a `sketch`, and
puts its formats together from `formats`. `models/families/nurikabe.py` is a good one to copy.

Other packages may use `family`, `grid`, `kinds`, `layers`, `puzzle`.
"""
