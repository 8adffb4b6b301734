"""The built-in families: a module or a package each, which holds its record as `FAMILY`.

The registry lists this folder, so a new family edits no other file.

Other packages may use `colouring`, `othello`, `sliding`, `sudoku`.
"""

DEFAULT = "sudoku"
"""It is asked first, and reads a text that no family is sure of."""
ASKED_FIRST = (DEFAULT, "problems")
"""A formula's rows of numbers can look like any grid, but its header leaves no doubt."""
FIRST = (DEFAULT, "sliding", "othello")
"""The order in which they are listed. The rest follow by name."""
