"""HoDoKu's regression library, put to our techniques. Run it to print the manual's table."""

import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from puzzlebench.models import Literal, read
from puzzlebench.workshop import explain

# By code, or by code and variant where only some variants are ours.
OURS = {
    "0000 0002": "hidden single",
    "0003": "naked single",
    "0100": "pointing",
    "0101": "claiming",
    "0110 0200": "naked pair",
    "0111 0201": "naked triple",
    "0202": "naked quad",
    "0210": "hidden pair",
    "0211": "hidden triple",
    "0212": "hidden quad",
    "0300": "X-wing",
    "0301": "swordfish",
    "0302": "jellyfish",
    "0310": "finned X-wing",
    "0311": "finned swordfish",
    "0312": "finned jellyfish",
    "0320": "sashimi X-wing",
    "0321": "sashimi swordfish",
    "0322": "sashimi jellyfish",
    "03111 03121 03211 03221": "Siamese fish",
    "0400": "skyscraper",
    "0401": "two-string kite",
    "0402": "empty rectangle",
    "0403": "turbot fish",
    "0500 0501": "simple colouring",
    "0502 0503": "multi-colouring",
    **{f"060{number}": f"unique rectangle type {number + 1}" for number in range(6)},
    "0606": "hidden rectangle",
    "0607 0608": "avoidable rectangle",
    "0610": "BUG+1",
    "0701": "X-chain",
    "0702": "XY-chain",
    "0703": "remote pair",
    "0706": "continuous loop",
    "0707": "discontinuous loop",
    "0708": "AIC",
    "0709-1": "grouped loop",
    "0711-1 0711-2": "grouped AIC",
    "0800": "XY-wing",
    "0801": "XYZ-wing",
    "0803": "W-wing",
    "0901": "ALS-XZ",
    "0902": "ALS-XY-wing",
    "1101": "Sue de Coq",
}
_BY_CODE = {code: name for codes, name in OURS.items() for code in codes.split()}


class Case(NamedTuple):
    code: str
    line: str
    result: set

    @property
    def technique(self):
        return _BY_CODE.get(self.code) or _BY_CODE.get(self.code.partition("-")[0])

    def passes(self):
        """One step has just the listed result; or, for a case that must fail, there is no step."""
        [found] = explain(read(self.line), techniques=self.technique, extent="all")
        assert found.stop in ("limit", "stuck"), found.message
        results = [{*step.placements, *step.eliminations} for step in found.steps]
        return not results if self.code.endswith("x") else self.result in results


def cases_in(path):
    for line in path.read_text(encoding="latin-1").splitlines():
        if line.startswith(":"):
            fields = line.split(":")
            triples = " ".join(fields[5:7]).split()
            result = {Literal(int(r) * 9 + int(c) - 10, int(d)) for d, r, c in triples}
            yield Case(fields[1], line, result)


if __name__ == "__main__":
    cases = list(cases_in(Path(sys.argv[1])))
    passed = Counter(case.technique for case in cases if case.technique and case.passes())
    for technique, count in Counter(case.technique for case in cases).items():
        print(f"| {technique or 'not ours'} | {passed[technique]} of {count} |")
