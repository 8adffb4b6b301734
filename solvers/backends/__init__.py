"""The built-in backends: a file or a folder each, and a row each in `solvers/registry.py`.

Other packages may use `alphabeta`, `auto`, `deduction`, `fast`, `sat`, `sliding`.
"""
