"""Finds regressions: the answers and times that changed between two runs.

Other packages may use `run_diff`.
"""
