"""Brings the penalties that ship with the built-in bank up to date."""

from collections.abc import Iterator
from typing import Any

from ..bank.catalogue import Bank
from ..bank.schema import LEVELS
from ..options.balance import Contest, balance_of, shipped_path, store, stored
from ..question.make import contest_of


def contests(bank: Bank, name: str) -> Iterator[Contest[Any]]:
    for source in bank.sources(name):
        for kind in source.kinds:
            yield from filter(None, (contest_of(source, kind, level) for level in LEVELS))


def is_current(bank: Bank, name: str) -> bool:
    wanted = {contest.fingerprint for contest in contests(bank, name)}
    return wanted == stored(shipped_path(bank.file(name))).keys()


def refit(bank: Bank, name: str) -> None:
    path = shipped_path(bank.file(name))
    if balances := {contest.fingerprint: balance_of(contest) for contest in contests(bank, name)}:
        store(path, balances)
    else:
        path.unlink(missing_ok=True)
