"""The `cp` backend: constraint propagation and depth-first search, compiled for any Model.

`translation` writes a Model as rules or their `short_forms`, after some `rewriting` and with
`implied` ones, and `driver` puts them in one array (`memory`) for the kernel. There, `prepare`
sets up, `search` explores what `branching` chooses, `propagation` runs the `propagators` to a fixed
point, and `store` narrows the domains, which are bit masks. `compiled=false` runs the same code as
plain Python.

Other packages may use `backend`.
"""
