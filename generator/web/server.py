"""The app on waitress, on this machine's loopback address and no other."""

import logging
import signal
import socket
from typing import NoReturn

import waitress
from flask import Flask

from ..errors import UserError
from .site import Site

HOST = "127.0.0.1"
DEFAULT_PORT = 8642

_THREADS = 8
_MAX_BODY = 200_000_000  # Above the app's own limits, whose refusals are in the user's language.


class Server:
    def __init__(self, app: Flask, port: int | None = None) -> None:
        """It listens from now on, and answers once it is run."""
        self._site: Site = app.extensions["examsmith"]
        listener = listen(port)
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
        """Until Ctrl-C. A kill or a closed terminal is as tidy, and leaves no key on the disk."""
        signal.signal(signal.SIGINT, self._interrupt)
        signal.signal(signal.SIGTERM, self._interrupt)
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signal.signal(signal.SIGHUP, self._interrupt)
        self._server.run()

    def _interrupt(self, *_: object) -> NoReturn:
        self._site.closing.set()  # waitress waits for its threads, so their jobs have to end.
        raise KeyboardInterrupt


def listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        detail = str(error.strerror).partition(" (while")[0]
        raise UserError("web.no_port", port=port, detail=detail) from None
