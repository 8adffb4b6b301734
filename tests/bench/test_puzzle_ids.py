"""The ids of users' own puzzles, across processes and hash seeds."""

import hashlib
import json
import os
import subprocess
import sys
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

import numpy as np
import pytest

from puzzlebench.bench import compare, diff
from puzzlebench.bench.running.puzzle_ids import PuzzleIds
from puzzlebench.models import InputError, Model, Puzzle

WORDS = {"ant", "bee", "cow", "doe", "elk", "fox", "gnu", "hen"}


class Base(Puzzle):
    def model(self):
        return Model([[1]])

    def fault(self, solution):
        return None if tuple(solution) == (1,) else "it is not 1"


class Plain(Base):
    def __init__(self, data):
        self.data = data


class Other(Plain):
    pass


class Sorted(Plain):
    def __str__(self):
        return "{" + ", ".join(map(repr, sorted(self.data))) + "}"


class Joined(Plain):
    def __str__(self):
        return " ".join(self.data)


class Named(Plain):
    def __str__(self):
        return "named"


@dataclass(frozen=True)
class Data(Base):
    data: object


@dataclass(frozen=True)
class Point:
    x: int


class Slotted:
    __slots__ = ("value",)

    def __init__(self, value):
        self.value = value


Suit = Enum("Suit", "CLUB HEART SPADE")


def sized(number):
    return type("Sized", (Base,), {"size": number})()


def unstable_texts():
    nested = {word: Slotted({word, None, (1, "x")}) for word in WORDS}
    plain = [1, "1", 1.5, [1, 2], [2, 1], [[1], 2], WORDS, WORDS - {"ant"}, nested, sorted, max]
    arrays = [np.arange(5000), np.where(np.arange(5000) == 2500, 0, np.arange(5000))]
    fields = [WORDS, {frozenset(WORDS)}, set(Suit), Slotted(1), Slotted(2), sized]
    return [
        *map(Plain, plain + arrays),
        *map(Data, fields),
        Other(1),
        Joined(WORDS),
        sized(1),
        sized(2),
    ]


def stable_texts():
    fields = [3, {8, 1, 2}, {Point(1), Point(2)}, {"one"}, np.arange(5000)]
    return [*map(Data, fields), Sorted(WORDS), Named(lambda: 0), Model([[1]])]


def run(puzzles, **options):
    return compare(puzzles, "backtrack", rate=0, **options)


@pytest.mark.slow
def test_a_run_resumes_in_processes_with_other_hash_seeds(tmp_path):
    def ids(seed):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        done = subprocess.run(
            [sys.executable, __file__, tmp_path], env=environment, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        return json.loads(done.stdout)

    first, records = ids("1"), tmp_path / "records.jsonl"
    kept = "".join(records.read_text().splitlines(keepends=True)[:5])
    records.write_text(kept)
    assert ids("2") == first and records.read_text().startswith(kept)
    assert records.read_text().count('"correct"') == len(first)
    assert len({each[:16] for each in first}) == len(first)
    # Where the text is stable, the id is that of format 1.
    texts = [json.dumps({"family": p.family, "puzzle": str(p)}) for p in stable_texts()]
    assert first[: len(texts)] == [hashlib.sha256(t.encode()).hexdigest()[:16] for t in texts]


@pytest.mark.parametrize(
    ("kind", "cache"), [(Plain, "cached"), (Named, "cached"), (Named, "_memo")]
)
def test_a_cache_is_no_part_of_a_puzzle(kind, cache):
    class Caching(kind):
        cached = cached_property(lambda self: 1)

    def identity():
        return PuzzleIds(must_be_stable=True).identify(puzzle, puzzle.to_dict(), "")

    puzzle = Caching(1)
    before = identity()
    setattr(puzzle, cache, 1)
    assert identity() == before
    puzzle.data = 2
    assert identity() != before


def test_a_puzzle_with_no_stable_id_runs_but_is_not_saved(tmp_path):
    circle = []
    circle.append(circle)
    puzzles = {"a lambda": Data(lambda: 0), "a circular": Plain(circle), "a module": Plain(os)}
    assert [each.judgement for each in run(list(puzzles.values())).records] == ["correct"] * 3
    for cause, puzzle in puzzles.items():
        with pytest.raises(InputError, match=f"<input 1>: .*holds {cause}.*Define __str__"):
            run([puzzle], out=tmp_path / "run")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", [Data, Named])
def test_two_puzzles_with_one_text_are_not_taken_for_each_other(tmp_path, kind):
    one, other = np.zeros(5000), np.zeros(5000)
    other[2500] = 1
    assert str(kind(one)) == str(kind(other))
    old = run([kind(one), Data(1)], out=tmp_path)
    with pytest.raises(InputError, match=r"<input 1> has the stored puzzle's text but other"):
        run([kind(other), Data(1)], out=tmp_path, resume=True)
    first = {"state_sha256": "another"}
    assert diff(old, replace(old, puzzles=[old.puzzles[0] | first, old.puzzles[1]])).compared == 1
    assert diff(old, old).compared == 2


if __name__ == "__main__":
    finished = run([*stable_texts(), *unstable_texts()], out=sys.argv[1], resume=True)
    print(json.dumps([each["id"] for each in finished.puzzles]))
