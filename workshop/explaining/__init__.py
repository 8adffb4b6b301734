"""`explain` and `rate`: a puzzle's solution step by step, and how hard it is.

Other packages may use `steps`.
"""
