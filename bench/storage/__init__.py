"""The run folder: its schema, and reading and writing it.

Other packages may use `reader`, `run`, `writer`.
"""
