"""Human-style deduction over a Model, for the `deduction` backend, `explain` and `rate`.

The `engine` plays the simplest move on the `board` and starts again, in the order of `catalogue`.
Houses are the Model's AllDifferents, so techniques work on any grid; fish need houses labelled
`row …` and `column …`. Other constraints are propagated one at a time, and chains do not pass
through them. Uniqueness techniques run only after `presolve` has proved one solution, so never in
the backend, whose solves are themselves proofs of uniqueness.

Other packages may use `board`, `catalogue`, `difficulty`, `engine`, `explainer`, `selection`,
`techniques`.
"""
