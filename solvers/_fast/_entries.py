"""What is compiled of the kernel."""

from ._check import check
from ._scan import scan
from ._search import search

ENTRY_POINTS = scan, search, check
