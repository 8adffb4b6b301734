"""Translations of a Model that backends share.

`cnf` is the SAT encoding, over the variables of `booleans`. `inequalities` is the 0-1 program, and
`minizinc` the MiniZinc model. `simplify`, `implied_sums` and `binary` rewrite a Model first.
`optimising` answers queries about an objective, `bounding` optimises with a Model for each bound,
and `export` writes files.

Other packages may use `export`, `simplify`.
"""
