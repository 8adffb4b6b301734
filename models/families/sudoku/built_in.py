"""Tells the built-in rules from those of users."""

from functools import cache

from .rule import Rule


def is_built_in(*rules: Rule) -> bool:
    """Whether they and their parts are ours. A user's subclass may mean more than its kind."""
    return all(map(_is_ours, {type(each) for rule in rules for each in rule._all_rules()}))


@cache
def _is_ours(kind: type[Rule]) -> bool:
    from ... import rules  # a classic grid needs none of them

    return getattr(rules, kind.__name__, None) is kind
