"""Backends for sliding puzzles: `idastar`, the heuristics of `astar`, and row-by-row deduction.

IDA* runs compiled depth-first searches (`loops`) to a growing bound. Its heuristic is Manhattan
distance, linear conflict, or additive pattern databases, which are built on first need and cached.
`row_by_row` solves any size as a person does, with no claim that its solution is the shortest.

Other packages may use `patterns`.
"""
