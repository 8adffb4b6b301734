"""Tells the built-in rules from those of users."""

from .rule import Rule


def is_built_in(rule: Rule) -> bool:
    """Whether it and its parts are ours. A user's subclass inherits a kind, but may mean more."""
    from ... import rules  # a classic grid needs none of them

    kinds = map(type, rule._all_rules())
    return all(getattr(rules, kind.__name__, None) is kind for kind in kinds)
