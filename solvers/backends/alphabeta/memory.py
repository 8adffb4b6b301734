"""The flat arrays that Python and the kernel share. Compiled code checks no bounds."""

from typing import Annotated, Any

Numbers = Annotated[Any, "int64"]

# The state starts with a count of nodes, and where the search keeps its place between calls.
NODES, TOP = 0, 1

# Then the frames of the look-ahead that orders moves.
LOOK_AHEAD, PLY_SIZE, MOST_PLIES = 8, 8, 5

# Then the frames of the search. Each ends with a key and the flips for each of its moves.
ROOT = LOOK_AHEAD + PLY_SIZE * (MOST_PLIES + 1)
OWN, OTHER, BETA, BEST, MOVE, LEFT, TRIED, MOVES = range(8)
FRAME_SIZE = MOVES + 2 * 64
STATE_SIZE = ROOT + FRAME_SIZE * 130
"""A line has at most 64 discs, and a pass before each."""

BUCKET_SIZE = 8
"""A bucket of the table is one cache line."""
NO_MOVE = 64
UNFINISHED = 1000
