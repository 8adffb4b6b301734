"""`puzzlebench serve`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...web import serve
from ...web.server import DEFAULT_PORT
from ..options import at_least

EXAMPLES = """\
  puzzlebench serve --open
  puzzlebench serve --host 0.0.0.0    for others on your network, who need the link's token

It needs the extra web: pip install '.[web]'. Ctrl-C ends it."""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--port",
        type=at_least(0),
        default=DEFAULT_PORT,
        metavar="N",
        help=f"0 for any free one (default: {DEFAULT_PORT})",
    )
    add("--host", default="127.0.0.1", metavar="ADDRESS", help="to listen on (default: loopback)")
    add("--results", type=Path, default="results", metavar="DIR", help="of runs (default: results)")
    add("--data", type=Path, metavar="DIR", help="of finished games (default: your data folder)")
    add("--open", action="store_true", help="open the page in a browser")


def run(arguments: Namespace) -> int:
    def ready(link: str) -> None:
        print(f"puzzlebench is at {link}", flush=True)
        if arguments.open:
            import threading
            import webbrowser

            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    places = {"results": arguments.results, "data": arguments.data}
    serve(host=arguments.host, port=arguments.port, on_ready=ready, **places)
    return 0
