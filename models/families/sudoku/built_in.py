"""Tells the built-in rules from those of users."""

from .rule import Rule


def is_built_in(rule: Rule) -> bool:
    """Whether the class is ours. A user's subclass inherits a kind, but may mean another rule."""
    from ... import rules  # a classic grid needs none of them

    return getattr(rules, type(rule).__name__, None) is type(rule)
