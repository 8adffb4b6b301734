"""The built-in rules of variant Sudoku. docs/variants.md lists them."""

from ._cells import Candidates, Even, Odd, Quadruple
from ._chess import AntiKing, AntiKnight
from ._copies import Clone, Indexer
from ._lines import (
    BetweenLine,
    EntropicLine,
    Palindrome,
    RegionSumLine,
    Renban,
    SlowThermometer,
    Thermometer,
    Whisper,
    ZipperLine,
)
from ._outside import Sandwich, Skyscraper, XSum
from ._pairs import (
    XV,
    Difference,
    GreaterThan,
    Maximum,
    Minimum,
    NegativeKropki,
    NegativeXV,
    NonConsecutive,
    Ratio,
)
from ._regions import Diagonal, DisjointGroups, ExtraRegion, Jigsaw, Windoku
from ._sums import Arrow, Cage, LittleKiller, Sum

__all__ = [
    "XV",
    "AntiKing",
    "AntiKnight",
    "Arrow",
    "BetweenLine",
    "Cage",
    "Candidates",
    "Clone",
    "Diagonal",
    "Difference",
    "DisjointGroups",
    "EntropicLine",
    "Even",
    "ExtraRegion",
    "GreaterThan",
    "Indexer",
    "Jigsaw",
    "LittleKiller",
    "Maximum",
    "Minimum",
    "NegativeKropki",
    "NegativeXV",
    "NonConsecutive",
    "Odd",
    "Palindrome",
    "Quadruple",
    "Ratio",
    "RegionSumLine",
    "Renban",
    "Sandwich",
    "Skyscraper",
    "SlowThermometer",
    "Sum",
    "Thermometer",
    "Whisper",
    "Windoku",
    "XSum",
    "ZipperLine",
]
