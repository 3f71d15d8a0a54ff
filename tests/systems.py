"""What differs between Linux, macOS and Windows, for the tests."""

import os
import stat

import pytest

WINDOWS = os.name == "nt"


def not_on_windows(lacking):
    return pytest.mark.skipif(WINDOWS, reason=f"Windows has no {lacking}")


def data_in(folder):
    """Variables that put the default workspace and history in `folder / "examsmith"`."""
    return {"XDG_DATA_HOME": str(folder), "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(folder)}


def cache_in(folder):
    """Variables that put the cache below `folder`. On Windows the data goes with it."""
    return {"XDG_CACHE_HOME": str(folder), "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(folder)}


def set_variables(monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)


def is_private(path):
    """Windows has no modes. There, the user's profile folder keeps other accounts out."""
    mode = stat.S_IMODE(path.stat().st_mode)
    return WINDOWS or mode == (0o700 if path.is_dir() else 0o600)
