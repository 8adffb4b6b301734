"""The built-in rules of variant Sudoku. Import them from here, not from its modules.

Other packages use nothing in it.
"""

from .cells import Candidates, Even, Odd, Quadruple
from .chess import AntiKing, AntiKnight
from .copies import Clone, Indexer
from .lines import (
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
from .outside import Sandwich, Skyscraper, XSum
from .pairs import (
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
from .regions import Diagonal, DisjointGroups, ExtraRegion, Jigsaw, Windoku
from .sums import Arrow, Cage, LittleKiller, Sum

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
