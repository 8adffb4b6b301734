"""Random 6×6 constraint strings have as many solutions here as in Interactive Sudoku Solver.

Set PUZZLEBENCH_ISS to a checkout of sigh/Interactive-Sudoku-Solver to run these, under node.
"""

import json
import os
import shutil
import subprocess
from base64 import urlsafe_b64encode
from itertools import product
from random import Random

import pytest

from puzzlebench.models.families.sudoku.readers.links import read_link
from puzzlebench.solvers import Find
from support import outcome_of

MOST = 150
CASES = int(os.environ.get("PUZZLEBENCH_ISS_CASES", 12))
# ISS packs the automata too, so that its writer checks our reader.
SCRIPT = """
import { readFileSync } from 'node:fs';
(await import('./tests/helpers/test_env.js')).ensureGlobalEnvironment();
const { SimpleSolver } = await import('./js/sandbox/simple_solver.js');
const { regexToNFA, NFASerializer } = await import('./js/nfa_builder.js');
const { SudokuConstraint } = await import('./js/sudoku_constraint.js');
const rising = { startState: 0, accept: () => true,
  transition: (top, digit) => digit >= 1 && digit <= 6 ? (digit > top ? digit : undefined) : 0 };
const pack = (_, pattern) => pattern ? NFASerializer.serialize(regexToNFA(pattern, 6))
  : SudokuConstraint.NFA.encodeSpec(rising, 6, { multiSegment: true });
for (let text of JSON.parse(readFileSync(0, 'utf8'))) {
  text = text.replace(/<(.*?)>/g, pack);
  console.log(JSON.stringify([text, [...new SimpleSolver().solutions(text, %d)].length]));
}
"""
GRID = [list(map(int, row)) for row in ["123456", "456123", "231564", "564231", "312645", "645312"]]
CELLS = list(product(range(1, 7), repeat=2))
BASE_64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"


class Draw(Random):
    def cells(self, low, high=None):
        chosen = self.sample(CELLS, self.randint(low, high or low))
        return "~".join(f"R{row}C{column}" for row, column in chosen)

    def regions(self, count):
        return "~".join(f"CC{n}" for n in self.sample(range(1, 37), count))

    def n(self, low=1, high=6):
        return self.randint(low, high)

    def line(self):
        return f"{self.choice('RC')}{self.n()}"

    def clue(self, low, high):
        return f"{self.line()}~{self.choice(['', '~'])}{self.n(low, high)}"

    def key(self, is_symmetric=False):
        pairs = list(product(range(6), repeat=2))
        chosen = {pair for pair in pairs if self.random() < (0.5 if is_symmetric else 0.7)}
        bits = [pair in chosen or (is_symmetric and pair[::-1] in chosen) for pair in pairs]
        return "".join(BASE_64[sum(bits[n + k] << k for k in range(6))] for n in range(0, 36, 6))

    def pattern(self, depth=2):
        if not depth:
            return self.choice([".", "[1-3]", "[^25]", "[246]", str(self.n())])
        one, other = self.pattern(depth - 1), self.pattern(depth - 1)
        return (
            f"({one}{self.choice(['', '|'])}{other}){self.choice(['*', '+', '?', '{1,2}', '{2,}'])}"
        )

    def regex(self):
        packed = urlsafe_b64encode(self.pattern().encode()).decode().rstrip("=")
        return f".Regex~{packed}~{self.cells(2, 4)}"

    def any_clue(self):
        """One of those that ISS takes inside an Or."""
        return CLUES[self.choice(sorted(set(CLUES) - {"Binary", "RellikCage"}))](self)

    def givens(self, count, shift=0):
        names = self.sample(range(1, 7), 6)
        kept = self.sample(CELLS, count)
        return "." + "".join(f"~R{r}C{c}_{names[GRID[r - 1][c - 1] - 1] + shift}" for r, c in kept)


CLUES = {
    "Pair": lambda d: f".Pair~{d.key()}~_a~{d.cells(2, 3)}~~{d.cells(2)}",
    "PairX": lambda d: f".PairX~{d.key(True)}~{d.cells(3)}",
    "Binary": lambda d: f".Binary~{d.key()}~{d.cells(3)}",
    "Regex": Draw.regex,
    "Sum": lambda d: f".Sum~{d.n(0, 6)}_=_2_-1_{d.n(-1, 2) or 1}~{d.cells(3)}",
    "Sum twice": lambda d: f".Sum~{d.n(8, 13)}~R1C1~{d.cells(1)}~R1C1",
    "Cage twice": lambda d: f".Cage~{d.n(8, 13)}~R1C1~{d.cells(1)}~R1C1",
    "Arrow twice": lambda d: f".Arrow~{d.cells(1)}~R2C2~R2C2",
    "DoubleArrow": lambda d: f".DoubleArrow~{d.cells(4, 5)}",
    "EqualSum": lambda d: f".EqualSum~{d.cells(2)}~-~{d.cells(2, 3)}",
    "Modular": lambda d: f".Modular~{d.choice([2, 4, 5])}~{d.cells(2, 5)}",
    "Lockout": lambda d: f".Lockout~{d.n(1, 3)}~{d.cells(3, 4)}",
    "SumLine": lambda d: f".SumLine~{d.n(5, 9)}~{d.cells(3, 5)}{d.choice(['', '~LOOP'])}",
    "Lunchbox": lambda d: f".Lunchbox~{d.choice([0, 0, 2, 3, 4, 5, 7])}~{d.cells(3, 4)}",
    "ValueIndexing": lambda d: f".ValueIndexing~{d.cells(5, 8)}",
    "RellikCage": lambda d: f".RellikCage~{d.n(3, 9)}~{d.cells(2, 3)}",
    "EqualityCage": lambda d: f".EqualityCage~{d.cells(d.choice([2, 4]))}",
    "CountingCircles": lambda d: f".CountingCircles~{d.cells(3, 4)}",
    "CountDistinct": lambda d: f".CountDistinct~{d.cells(3, 6)}",
    "LookAndSay": lambda d: (
        f".LookAndSay~{d.n(1, 2)}{d.n(1, 3)}{d.n(0, 1)}{d.n(4)}~{d.cells(4, 6)}"
    ),
    "ContainExact": lambda d: f".ContainExact~{d.n()}_{d.n()}~{d.cells(4, 6)}",
    "ContainAtLeast": lambda d: f".ContainAtLeast~{d.n()}_{d.n()}~{d.cells(5, 7)}",
    "SameValues": lambda d: f".SameValues~2~{d.cells(d.choice([4, 6]))}",
    "HiddenSkyscraper": lambda d: f".HiddenSkyscraper~{d.clue(1, 4)}",
    "NumberedRoom": lambda d: f".NumberedRoom~{d.clue(1, 5)}",
    "Skyscraper": lambda d: f".Skyscraper~{d.clue(1, 4)}",
}
FROM_ZERO = ["Pair", "Sum", "Modular", "SumLine", "ValueIndexing", "EqualityCage", "CountDistinct"]
FROM_ZERO += ["CountingCircles", "HiddenSkyscraper", "NumberedRoom", "Skyscraper", "RellikCage"]
OTHERS = {
    "Sandwich": lambda d: f".Sandwich~{d.choice([0, 2, 5, 7, 9])}~{d.line()}",
    "NFA": lambda d: f".NFA~<{d.pattern()}>~_a~{d.cells(2, 4)}",
    "NFA segments": lambda d: f".NFA~<>~_a~{d.cells(2)}~-{d.choice(['', '~-'])}~{d.cells(2)}",
    "Or": lambda d: f".Or{d.any_clue()}.And{d.any_clue()}{d.any_clue()}.End{d.any_clue()}.End",
    "Replicate": lambda d: (
        f".Replicate~{d.choice('BDFJ')}A{d.choice('CEM')}~R2C1.Thermo~R2C1~R3C2.End"
    ),
    "Var": lambda d: f".Var~A~~2.Arrow~VA1~{d.cells(2)}.Thermo~VA1~VA2",
    "FullRank": lambda d: f".FullRank~{d.clue(1, 24)}",
    "ConnectedValues": lambda d: f".ConnectedValues~~{'_'.join(d.sample('123456', 4))}",
}
WHOLE = {
    **{name: lambda d, name=name: f".Shape~6x6{d.givens(9)}{CLUES[name](d)}" for name in CLUES},
    **{name: lambda d, name=name: f".Shape~6x6{d.givens(9)}{OTHERS[name](d)}" for name in OTHERS},
    **{
        f"{name} from 0": lambda d, name=name: f".Shape~6x6~0-5{d.givens(9, -1)}{CLUES[name](d)}"
        for name in FROM_ZERO
    },
    "Indexing from 0": lambda d: f".Shape~6x6~0-5{d.givens(9, -1)}.Indexing~C~R{d.n()}C{d.n(1, 5)}",
    "AntiTaxicab": lambda d: f".Shape~6x6{d.givens(4)}.AntiTaxicab",
    "FullRankTies": lambda d: f".Shape~6x6{d.givens(10)}.FullRankTies~none",
    "FullRank with ties": lambda d: (
        f".Shape~4x4.FullRankTies~{d.choice(['any', 'any', 'only-unclued'])}"
        f".FullRank~{d.choice('RC')}{d.n(1, 4)}~{d.n(1, 16)}"
    ),
    "RegionSameValues": lambda d: f".Shape~6x6~9{d.givens(12, 3)}.RegionSameValues",
    "DutchFlatmates": lambda d: f".Shape~3x1~9.NoBoxes.~R{d.n(1, 3)}C1_5.DutchFlatmates",
    **{
        name: lambda d, name=name: f".Shape~2x3~9.NoBoxes.~R1C1_{d.n(1, 9)}~R2C2_1~R1C3_5.{name}"
        for name in ("GlobalEntropy", "GlobalMod")
    },
    "Doppelganger": lambda d: f".Shape~6x6~0-6{d.givens(8)}.Doppelganger.Thermo~DGC1~DGR{d.n()}",
    "Raw": lambda d: (
        f".Shape~2x3~3~Raw.ConnectedValues~~{d.n(1, 3)}~{d.choice(['', 2])}.Thermo~R1C1~R1C2"
    ),
    **{
        name: lambda d, clue=clue: f".Shape~6x6.NoBoxes.ChaosConstruction{d.givens(33)}{clue(d)}"
        for name, clue in {
            "ChaosConstruction": lambda d: f".AllDifferent~{d.regions(3)}.SameValues~2~CC1~CC8",
            "ChaosArrow": lambda d: "".join(f".ChaosArrow~{d.cells(1)}~{d.n(0, 1)}" for _ in "ab"),
            "ChaosCount": lambda d: f".ChaosCount~{d.cells(1)}.ChaosCount~{d.cells(1)}~1",
        }.items()
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("name", WHOLE)
def test_the_counts_agree(name):
    if not (folder := os.environ.get("PUZZLEBENCH_ISS")) or not shutil.which("node"):
        pytest.skip("it needs node, and PUZZLEBENCH_ISS to name a checkout of ISS")
    texts = [WHOLE[name](Draw(f"{name} {seed}")) for seed in range(CASES)]
    command = ["node", "--input-type=module", "-e", SCRIPT % MOST]
    done = subprocess.run(
        command, input=json.dumps(texts), cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    theirs = dict(map(json.loads, done.stdout.splitlines()))
    for text, count in theirs.items():
        entry = read_link(text, "here")
        assert entry.puzzle and not entry.puzzle.unknown_rules, (text, entry.error)
        ours = outcome_of("sat", entry.puzzle, Find(MOST)).solutions
        assert len(ours) == count and all(map(entry.puzzle.check, ours)), text
    assert any(0 < count < MOST for count in theirs.values())
