"""The built-in rules of variant Sudoku. Import them from here, not from its modules.

Other packages use nothing in it.
"""

from .cells import Candidates, Even, Maximum, Minimum, Odd, Quadruple
from .chess import AntiKing, AntiKnight
from .connected import ChaosRegions, ConnectedDigits, MatchCount
from .copies import Clone, Indexer, Pointer, ValueIndexer
from .counts import Contains, CountDistinct, CountingCircles, EqualityCage, LookAndSay, SameDigits
from .line_sums import DoubleArrow, Lunchbox, RegionSumLine, SumLine, ZipperLine
from .lines import (
    BetweenLine,
    EntropicLine,
    LockoutLine,
    ModularLine,
    Nabner,
    Palindrome,
    Renban,
    SequenceLine,
    SlowThermometer,
    Thermometer,
    Whisper,
)
from .logic import And, ExtraCells, Or
from .outside import HiddenSkyscraper, NumberedRoom, ParkSkyscraper, Sandwich, Skyscraper, XSum
from .pairs import XV, Difference, GreaterThan, NegativeKropki, NegativeXV, NonConsecutive, Ratio
from .patterns import Automaton, Pattern, Relation
from .ranks import DistinctRanks, FullRank
from .regions import Diagonal, DisjointGroups, ExtraRegion, Jigsaw, Windoku
from .sums import Arrow, Cage, EqualSums, LittleKiller, RellikCage, Sum, WeightedSum
from .whole_grid import AntiTaxicab, Doppelganger, DutchFlatmates, GlobalEntropy, RepeatsAllowed

__all__ = [
    "XV",
    "And",
    "AntiKing",
    "AntiKnight",
    "AntiTaxicab",
    "Arrow",
    "Automaton",
    "BetweenLine",
    "Cage",
    "Candidates",
    "ChaosRegions",
    "Clone",
    "ConnectedDigits",
    "Contains",
    "CountDistinct",
    "CountingCircles",
    "Diagonal",
    "Difference",
    "DisjointGroups",
    "DistinctRanks",
    "Doppelganger",
    "DoubleArrow",
    "DutchFlatmates",
    "EntropicLine",
    "EqualSums",
    "EqualityCage",
    "Even",
    "ExtraCells",
    "ExtraRegion",
    "FullRank",
    "GlobalEntropy",
    "GreaterThan",
    "HiddenSkyscraper",
    "Indexer",
    "Jigsaw",
    "LittleKiller",
    "LockoutLine",
    "LookAndSay",
    "Lunchbox",
    "MatchCount",
    "Maximum",
    "Minimum",
    "ModularLine",
    "Nabner",
    "NegativeKropki",
    "NegativeXV",
    "NonConsecutive",
    "NumberedRoom",
    "Odd",
    "Or",
    "Palindrome",
    "ParkSkyscraper",
    "Pattern",
    "Pointer",
    "Quadruple",
    "Ratio",
    "RegionSumLine",
    "Relation",
    "RellikCage",
    "Renban",
    "RepeatsAllowed",
    "SameDigits",
    "Sandwich",
    "SequenceLine",
    "Skyscraper",
    "SlowThermometer",
    "Sum",
    "SumLine",
    "Thermometer",
    "ValueIndexer",
    "WeightedSum",
    "Whisper",
    "Windoku",
    "XSum",
    "ZipperLine",
]
