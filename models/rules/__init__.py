"""The built-in rules of variant Sudoku. Import them from here, not from its modules.

Other packages use nothing in it.
"""

from .cells import Candidates, Even, Maximum, Minimum, Odd, Quadruple
from .chess import AntiKing, AntiKnight
from .copies import Clone, Indexer
from .line_sums import RegionSumLine, ZipperLine
from .lines import (
    BetweenLine,
    EntropicLine,
    Palindrome,
    Renban,
    SlowThermometer,
    Thermometer,
    Whisper,
)
from .outside import Sandwich, Skyscraper, XSum
from .pairs import (
    XV,
    Difference,
    GreaterThan,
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
