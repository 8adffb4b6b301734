"""Human-style deduction over a Model. docs/techniques.md says how it works."""
