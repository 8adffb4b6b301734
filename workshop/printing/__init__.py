"""Prints puzzles from their Pictures: a PDF book with answers, or one puzzle as SVG.

Other packages may use `book`, `page_layout`, `svg`.
"""
