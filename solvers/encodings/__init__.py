"""Translations of a Model that backends share.

`cnf` is the SAT encoding, with `cnf_sums` for linear constraints, over the variables of `booleans`.
`inequalities` is the 0-1 program, and `minizinc` the MiniZinc model. `simplify` and `implied_sums`
rewrite a Model first. `bounding` optimises with a Model for each bound, and `export` writes files.

Other packages may use `export`, `simplify`.
"""
