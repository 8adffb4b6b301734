"""The setter's tools: solve, count and verify puzzles, with every solution checked."""

from ._answers import Answer
from ._many import Answers, count_many, verify_many
from ._questions import count, solve, verify

__all__ = ["Answer", "Answers", "count", "count_many", "solve", "verify", "verify_many"]
