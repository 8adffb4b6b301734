"""The flat arrays that Python and the kernel share. Compiled code checks no bounds."""

from typing import Annotated, Any

LANES = 16
CELLS = 81
ALL_DIGITS = 0b111111111

# The annotations of an entry point make its compiled signature, where each of these is a pointer.
Bytes = Annotated[Any, "uint8"]
Masks = Annotated[Any, "uint16"]
Numbers = Annotated[Any, "int64"]

# Rows of the board, each with a number for every lane. The cells' candidates come first.
SPARE = CELLS
"""For each cell, how many candidates it has beyond one."""
COLUMN_SPARE = SPARE + CELLS
BOX_SPARE = COLUMN_SPARE + 9
ROW_SPARE = BOX_SPARE + 9
CHOICE = ROW_SPARE + 9
BOARD_SIZE = (CHOICE + 1) * LANES

STACK_SIZE = CELLS * LANES * CELLS
"""Each guess settles a cell, so no lane has more positions waiting than there are cells."""

# The search's state between calls: two numbers for each lane, then two of its own.
PUZZLE, DEPTH, BUSY, NEXT = 0, LANES, 2 * LANES, 2 * LANES + 1
STATE_SIZE = NEXT + 1
