"""A module for each report format, with a function `render`.

Other packages use nothing in it.
"""
