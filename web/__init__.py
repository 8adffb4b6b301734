"""The local page: a thin view of the same Python as the command line. It needs the extra `web`."""

from .server import serve

__all__ = ["serve"]
