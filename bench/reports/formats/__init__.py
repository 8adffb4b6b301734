"""A module for each report format, with a function `render`.

Other packages may use `html`.
"""
