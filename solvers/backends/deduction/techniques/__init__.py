"""The techniques, a file for each family. Each yields its moves in a position, simplest first.

A house is a group of cells that all differ, and two cells see each other if they share one. A
strong link joins the only two places for a digit in a house, or the only two candidates of a cell.

Other packages may use `network`.
"""
