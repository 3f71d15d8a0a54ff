"""The app on waitress, on this machine's loopback address and no other."""

import logging
import socket

import waitress
from flask import Flask

from ..errors import UserError

HOST = "127.0.0.1"
DEFAULT_PORT = 8642

_THREADS = 8
_MAX_BODY = 200_000_000  # Above the app's own limits, whose refusals are in the user's language.


class Server:
    def __init__(self, app: Flask, port: int | None = None) -> None:
        """It listens from now on, and answers once it is run."""
        listener = _listen(port)
        self.address = f"http://{HOST}:{listener.getsockname()[1]}/"
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A short wait is no news.
        self._server = waitress.create_server(
            app,
            sockets=[listener],
            threads=_THREADS,
            ident="examsmith",
            max_request_body_size=_MAX_BODY,
            channel_request_lookahead=1,  # So that a job can tell that its browser has left.
        )

    def run(self) -> None:
        """Until Ctrl-C."""
        self._server.run()


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        detail = str(error.strerror).partition(" (while")[0]
        raise UserError("web.no_port", port=port, detail=detail) from None
