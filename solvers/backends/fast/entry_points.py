"""What is compiled of the kernel."""

from .check import check
from .scan import scan
from .search import search

ENTRY_POINTS = scan, search, check
