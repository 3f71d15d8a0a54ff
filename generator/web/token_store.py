"""Holds drills in progress and uploads in memory, between one request and the next."""

import secrets
from collections import OrderedDict
from threading import Lock
from typing import Generic, TypeVar

from flask import abort

Thing = TypeVar("Thing")


class TokenStore(Generic[Thing]):
    """The `limit` most recently used things, each under a random token."""

    def __init__(self, limit: int) -> None:
        self._limit, self._lock = limit, Lock()
        self._things: OrderedDict[str, Thing] = OrderedDict()

    def add(self, thing: Thing) -> str:
        token = secrets.token_urlsafe(12)
        with self._lock:
            self._things[token] = thing
            if len(self._things) > self._limit:
                self._things.popitem(last=False)
        return token

    def find(self, token: str) -> Thing | None:
        with self._lock:
            if token in self._things:
                self._things.move_to_end(token)
            return self._things.get(token)

    def __getitem__(self, token: str) -> Thing:
        return self.find(token) or abort(410)

    def discard(self, token: str) -> None:
        with self._lock:
            self._things.pop(token, None)

    def latest(self) -> list[tuple[str, Thing]]:
        with self._lock:
            return list(reversed(self._things.items()))
