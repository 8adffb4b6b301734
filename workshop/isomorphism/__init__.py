"""`duplicates`: canonical forms, which show when two puzzles are the same in disguise.

Other packages use nothing in it.
"""
