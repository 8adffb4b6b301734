"""Global constraints, a file each: what it means (`holds`), and how it decomposes.

Each decomposition adds only variables that the constraint's own variables determine. They are
public through `models`.

Other packages may use `clause_array`.
"""
