"""`serve`: binds the port and runs the application under uvicorn."""

from __future__ import annotations

import os
import secrets
import socket
from collections.abc import Callable
from pathlib import Path
from types import FrameType

from ..models import InputError
from ..solvers.interface import missing

DEFAULT_PORT = 8765
_LIBRARIES = ("starlette", "uvicorn", "websockets")
_MOST_MESSAGE = 2**20
_STOPPING_S = 15
"""More than a cancelled race may take to save its records."""


def serve(
    *,
    host: str = "127.0.0.1",
    port: int = DEFAULT_PORT,
    results: str | os.PathLike[str] = "results",
    data: str | os.PathLike[str] | None = None,
    on_ready: Callable[[str], object] = print,
) -> None:
    """Serve the page until interrupted. `on_ready` gets its link.

    Port 0 is any free one. Beyond loopback, the link holds a token that every visitor needs.
    Races are saved in `results`, and games in `data`, which is by default the user's data folder.
    """
    if absent := [name for name in _LIBRARIES if missing(name, name)]:
        raise InputError(f"the page needs {', '.join(absent)}: pip install '.[web]'")
    import platformdirs
    import uvicorn

    from .app import application
    from .guard import is_loopback
    from .site import Site

    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            # Cut short, shutting down would lose what is being saved, and print tracebacks.
            if not self.should_exit:
                super().handle_exit(sig, frame)

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            # Work ends when its visitor leaves, so no long search is waited for.
            for connection in self.server_state.connections:
                connection.transport.abort()
            await super().shutdown(sockets)

    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        token = None if is_loopback(address) else secrets.token_urlsafe(24)
        folder = platformdirs.user_data_path("puzzlebench") if data is None else Path(data)
        app = application(Site(host=host, token=token, results=Path(results), data=folder))
        config = uvicorn.Config(
            app,
            log_level="warning",
            proxy_headers=False,
            server_header=False,
            ws_max_size=_MOST_MESSAGE,
            timeout_graceful_shutdown=_STOPPING_S,
        )
        name = host if token else address
        name = socket.gethostname() if address in ("0.0.0.0", "::") else name
        link = f"http://{f'[{name}]' if ':' in name else name}:{port}/"
        on_ready(f"{link}?token={token}" if token else link)
        Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port < 2**16:
        raise InputError(f"the port must be from 0 to 65535, not {port}")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        advice = "try another --port or --host"
        raise InputError(f"cannot listen on {host}, port {port}: {cause}; {advice}") from None
    # Connections inherit it. asyncio sets it only on sockets that name their protocol.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
