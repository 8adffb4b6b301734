"""MiniZinc and FlatZinc problems.

`reader` has the `compiler` turn a model's `sources` into FlatZinc, with the solver definitions in
library/. `parser` reads that. The `problem` gets its Model from `translation` and `bounds`, and
checks solutions with `builtins`. `notation` writes and reads them.

Other packages use nothing in it.
"""
