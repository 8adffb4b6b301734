"""The setter's tools: solve, count and verify puzzles, with every solution checked."""

from ._answers import Answer, count, solve, verify

__all__ = ["Answer", "count", "solve", "verify"]
