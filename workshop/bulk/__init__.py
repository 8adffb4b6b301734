"""Answers many classic 9×9 puzzles at once with the compiled kernel, from files or arrays.

Other packages may use `long_lists`.
"""
