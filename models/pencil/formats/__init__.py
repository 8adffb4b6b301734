"""The formats of pencil puzzles. Links and game IDs are put together from `codecs`.

Other packages use nothing in it.
"""
