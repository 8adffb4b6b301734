"""Generates the bundled suites from seeds, with a module for each family.

Other packages may use `writer`.
"""
