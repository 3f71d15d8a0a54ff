"""Keeps this computer's other accounts out. The secret in the printed address earns a cookie.

A browser sends a host's cookies to every port, and so to another account's server if it is ever
led there. Our cookie is therefore good for one port and, on Linux, for one account.

The browser is opened through a private file, so that the list of processes does not show the
secret. A server that takes the port while ours is stopped can still show false pages, and reads
the secret if the printed address is opened there.
"""

import hmac
import re
import sys
from pathlib import Path
from urllib.parse import quote, urlencode

from flask import Flask, redirect, request
from werkzeug import Response

from .context import COOKIE_SECONDS, lang, render_alone

PARAMETER = "token"

_CONNECTIONS = Path("/proc/net/tcp")
_LOOPBACK = f"{int.from_bytes(bytes([127, 0, 0, 1]), sys.byteorder):08X}"


def install(app: Flask, secret: str, port: int) -> None:
    name = f"examsmith-{port}"

    @app.before_request
    def admit() -> Response | None:
        if request.endpoint == "frame.asset":  # The same for everyone, and the refusal needs them.
            return None
        holder = f"{port} {_account(int(request.environ['REMOTE_PORT']), port)}"
        ticket = hmac.digest(secret.encode(), holder.encode(), "sha256").hex()
        has_ticket = _is_same(request.cookies.get(name, ""), ticket)
        if PARAMETER not in request.args:
            return None if has_ticket else _refusal()
        if not (has_ticket or _is_same(request.args[PARAMETER], secret)):
            return _refusal()
        # No page is ever shown at the secret address, so no Referer can carry it.
        rest = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != PARAMETER])
        path = quote("/" + request.path.lstrip("/"))
        response = redirect(f"{path}?{rest}" if rest else path, 303)
        # Lax, since the browser comes from the file that `serve` opens, which is another site.
        response.set_cookie(name, ticket, COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response


def _is_same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def _refusal() -> Response:
    return Response(render_alone("web/locked.html", lang=lang()), 403, mimetype="text/html")


def _account(from_port: int, to_port: int) -> str:
    """The id of the user who made this connection. Only Linux tells it."""
    if not _CONNECTIONS.exists():
        return ""
    # A row has the two addresses, four other fields, and then the user id: see proc_net_tcp.
    row = re.compile(rf" {_LOOPBACK}:{from_port:04X} {_LOOPBACK}:{to_port:04X} (?:\S+ +){{4}}(\d+)")
    for _ in range(2):  # A row may be skipped if other connections close while the list is read.
        with _CONNECTIONS.open(encoding="ascii") as lines:
            if found := next(filter(None, map(row.search, lines)), None):
                return found[1]
    return ""
