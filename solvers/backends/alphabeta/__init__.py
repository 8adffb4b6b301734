"""The `alphabeta` backend, which solves Othello endgames with a compiled kernel, and a player.

Null-window searches close in on the score from a draw, and then one more at each position finds a
best move (`backend`). Moves are made on `bitboards`. The transposition table's move is tried
first, then those that leave the fewest replies, with a look-ahead from 13 empty squares. Stable
discs bound the score. The last five squares use no table and no sorting, only quadrant parity.

Other packages may use `player`.
"""
