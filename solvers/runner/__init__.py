"""Runs solvers, and any other function, under time and memory limits.

`scheduler` applies Operations (`limits`) to items, in this process or in a `pool` of workers.
`measurement` makes an Operation of a solver, and `analysis` of a `function(item, budget)`.
`launcher` starts Python processes, and `program` runs external ones.

Other packages may use `analysis`, `attempt`, `interrupt`, `launcher`, `limits`, `measurement`,
`pickling`, `pool`, `resources`, `scheduler`, `worker`.
"""
