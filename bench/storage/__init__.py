"""The run folder: its schema, and reading, writing, extending and joining runs.

Other packages may use `extending`, `reader`, `run`, `spill`, `writer`.
"""
