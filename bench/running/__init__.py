"""Runs a comparison: plans it, judges and records each attempt, and then rates a sample.

Other packages may use `compare`, `machine`, `plan`, `rating_sample`.
"""
