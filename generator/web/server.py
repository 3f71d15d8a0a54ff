"""The app on waitress, on this machine's loopback address and no other."""

import logging
import secrets
import signal
import socket
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import NamedTuple, NoReturn

import msgspec
import waitress
from flask import Flask

from ..api.workspace import Workspace, WorkspaceError, erase_expired
from ..errors import UserError
from ..notices import warn
from ..private import make_private_folder, replacing
from . import access
from .context import AppState, render_alone
from .uploads import forget_students

HOST = "127.0.0.1"
DEFAULT_PORT = 8642

_THREADS = 8
_MAX_BODY = 4_100_000_000  # Above the app's own limits, whose refusals are in the user's language.
_LOCK_SECONDS = 1  # for a server that is just starting or stopping
_HOUR = 3600  # seconds


class Entrance(NamedTuple):
    """The two ways to open the app."""

    address: str  # With the secret.
    file: Path  # Redirects to the address, which `ps` would show if a browser were given it.


class _Saved(msgspec.Struct, frozen=True):
    """Stored on disk, so that open tabs go on working after a restart."""

    secret: str
    port: int


class Server:
    """Only one server may run on a workspace at a time: see `claimed`."""

    def __init__(self, app: Flask) -> None:
        self._app = app
        self._state: AppState = app.extensions["examsmith"]
        self._workspace: Workspace = self._state.workspace
        self._folder = self._workspace.server

    @contextmanager
    def claimed(self) -> Iterator[bool]:
        """False if another is running. SQLite's lock works anywhere, and ends with its process."""
        with self._workspace.errors():
            self._workspace.make_private()
            make_private_folder(self._folder)
            (lock := self._folder / "lock").touch(0o600)
        with closing(sqlite3.connect(lock, _LOCK_SECONDS, isolation_level=None)) as db:
            is_ours = True
            with self._workspace.errors():
                try:
                    db.execute("PRAGMA journal_mode = OFF")
                    db.execute("BEGIN EXCLUSIVE")
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                        raise
                    is_ours = False
            yield is_ours

    def entrance(self) -> Entrance:
        """How to open this workspace's running server, which may be another process."""
        return self._entrance(self._saved())

    def listen(self, port: int | None) -> None:
        """Opens the port and prepares the workspace. Requests wait until `run` is called."""
        before = self._saved()
        listener = listen(port, before.port)
        saved = _Saved(before.secret, listener.getsockname()[1])
        address, file = self._entrance(saved)
        self._write_if_changed(self._folder / "address.json", msgspec.json.encode(saved))
        self._write_if_changed(file, render_alone("web/entrance.html", address=address).encode())
        access.install(self._app, saved.secret, saved.port)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns of any queueing.
        self._server = waitress.create_server(
            self._app,
            sockets=[listener],
            threads=_THREADS,
            ident="examsmith",
            max_request_body_size=_MAX_BODY,
            channel_request_lookahead=1,  # So that a job can tell that its browser has left.
        )
        self._workspace.clear_temporary()
        try:
            erase_expired(self._workspace)
        except WorkspaceError as error:  # It still starts, since that is where one restores.
            warn("workspace.at_start", problem=error)
        signal.signal(signal.SIGINT, self._interrupt)
        signal.signal(signal.SIGTERM, self._interrupt)
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signal.signal(signal.SIGHUP, self._interrupt)

    def run(self) -> None:
        """Serves until Ctrl-C, SIGTERM or a closed terminal, which all stop it cleanly."""
        Thread(target=self._erase_hourly, daemon=True).start()
        self._server.run()

    def _erase_hourly(self) -> None:
        while not self._state.closing.wait(_HOUR):
            with suppress(WorkspaceError):  # The pages report it.
                if erase_expired(self._workspace):
                    forget_students(self._state)

    def _interrupt(self, *_: object) -> NoReturn:
        self._state.closing.set()  # waitress waits for its threads, so their jobs have to end.
        raise KeyboardInterrupt

    def _saved(self) -> _Saved:
        with suppress(FileNotFoundError, msgspec.DecodeError):
            return msgspec.json.decode((self._folder / "address.json").read_bytes(), type=_Saved)
        return _Saved(secrets.token_hex(24), 0)

    def _entrance(self, saved: _Saved) -> Entrance:
        address = f"http://{HOST}:{saved.port}/?{access.PARAMETER}={saved.secret}"
        return Entrance(address, self._folder / "open.html")

    def _write_if_changed(self, path: Path, content: bytes) -> None:
        """Not writing what is there already lets the app start on a full disk."""
        with self._workspace.errors():
            if not (path.exists() and path.read_bytes() == content):
                with replacing(path) as file:
                    file.write(content)


def listen(port: int | None, last: int = 0) -> socket.socket:
    """With no port named: the usual one, or else the `last` one, or else any."""
    if port is None:
        for usual in (DEFAULT_PORT, last):
            with suppress(OSError):
                return socket.create_server((HOST, usual))
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as error:
        raise UserError("web.no_port", port=port, detail=error) from None
