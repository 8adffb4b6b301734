"""The Picture of a Sudoku: its cells, the markings of its rules, and a legend for them.

Other packages may use `figures`, `markings`, `picture`.
"""
