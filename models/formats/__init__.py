"""Input and output that no family owns. `readers` has the table of readers.

A new file format goes in its family's folder, such as `models/families/sudoku/readers/`.

Other packages may use `atomic`, `html`, `inputs`, `long_list`, `spreadsheet`, `svg`, `terminal`,
`text`, `wrapping`.
"""
