"""How often `repair` offers the true correction of a planted typing error, and how often first.

    python tests/benchmarks/typos.py COUNT INPUT...

It draws COUNT sound puzzles from the inputs. A killer gets one wrong total, and any other puzzle,
which must be symmetric, one wrong given.
"""

import sys
from collections import Counter
from dataclasses import replace
from random import Random

from puzzlebench.models import Entry, Variant, read
from puzzlebench.workshop import repair, verify
from puzzlebench.workshop.symmetry import symmetry_of

TOP_ROW, KEYPAD = "1234567890", ["789", "456", "123", "00 "]


def keypad_neighbours(key):
    places = [(r, c, each) for r, row in enumerate(KEYPAD) for c, each in enumerate(row)]
    r, c, _ = next(place for place in places if place[2] == key)
    return [
        each for y, x, each in places if abs(y - r) + abs(x - c) == 1 and each not in (" ", key)
    ]


SLIPS = {
    "any other digit": lambda key: [each for each in TOP_ROW if each != key],
    "next key, top row": lambda key: [
        each for each in TOP_ROW if abs(TOP_ROW.index(each) - TOP_ROW.index(key)) == 1
    ],
    "next key, keypad": keypad_neighbours,
}


def mistyped(number, slip, random):
    while True:
        keys = list(str(number))
        place = random.randrange(len(keys))
        keys[place] = random.choice(slip(keys[place]))
        if typed := int("".join(keys)):
            return typed


def spoil(puzzle, slip, random):
    if isinstance(puzzle, Variant):
        rules = list(puzzle.rules)
        index = random.randrange(len(rules))
        rules[index] = replace(rules[index], total=mistyped(rules[index].total, slip, random))
        return Variant(puzzle.givens, rules, box=puzzle.shape.box)
    givens = puzzle.given_digits()
    cell = random.choice(list(givens))
    return puzzle.with_givens(givens | {cell: mistyped(givens[cell], slip, random)})


def is_offered(puzzle, found):
    return any(each.puzzle == puzzle for each in found.corrections)


def main(count, *inputs):
    puzzles = [each.puzzle for each in read(inputs) if symmetry_of(each.puzzle) != "none"]
    Random(0).shuffle(puzzles)
    sound = [each for each in verify(puzzles[: 2 * int(count)]) if each.verdict == "unique"]
    for name, slip in SLIPS.items():
        random, tally = Random(name), Counter()
        for answer in sound[: int(count)]:
            puzzle = answer.entry.puzzle
            [found] = repair(spoiled := spoil(puzzle, slip, random))
            tally[str(found.verdict)] += 1
            tally["offered"] += is_offered(puzzle, found)
            tally["first"] += found.mended == puzzle
            tally["first by chance"] += is_offered(puzzle, found) / max(len(found.corrections), 1)
            if not is_offered(puzzle, found):
                keyed = Entry(source="", puzzle=spoiled, known_solutions=(answer.solution,))
                tally["offered only with the key"] += is_offered(puzzle, repair(keyed)[0])
        print(f"{name}: {', '.join(f'{n:.0f} {what}' for what, n in tally.items())}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
