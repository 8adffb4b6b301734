"""Judges answers as correct, wrong or unconfirmed.

`judge` checks solutions. `claims` compares counts and optima between backends and known answers.

Other packages may use `claims`, `judge`.
"""
