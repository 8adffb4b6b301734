"""The `cp` backend: constraint propagation and depth-first search, compiled for any Model.

`translation` writes a Model as rules in one array (`memory`), and `driver` calls the kernel on it.
In the kernel, `search` branches, `propagation` runs the `propagators` to a fixed point, and `store`
narrows the domains, which are bit masks. `compiled=false` runs the same code as plain Python.

Other packages may use `backend`.
"""
