"""What differs between Linux, macOS and Windows, for the tests."""

import os
import signal
import stat
import subprocess
import sys

import pytest

WINDOWS = os.name == "nt"
EXAMSMITH = [sys.executable, "-m", "examsmith"]

# Windows sends Ctrl-C to a whole console or not at all, so there the server raises it by itself,
# once a line comes on its standard input.
_INTERRUPTIBLE = """
import _winapi, signal, threading, time
from examsmith.cli import main
def wait():
    while not _winapi.PeekNamedPipe(_winapi.GetStdHandle(_winapi.STD_INPUT_HANDLE))[0]:
        time.sleep(0.02)  # A read that blocks would hold up the loading of libraries.
    signal.raise_signal(signal.SIGINT)
threading.Thread(target=wait, daemon=True).start()
main(prog_name="examsmith")
"""


def start_interruptible(*arguments, **settings):
    """A command of ours that does not read standard input."""
    program = [sys.executable, "-c", _INTERRUPTIBLE] if WINDOWS else EXAMSMITH
    return subprocess.Popen([*program, *map(str, arguments)], stdin=subprocess.PIPE, **settings)


def press_ctrl_c(process):
    if WINDOWS:
        os.write(process.stdin.fileno(), b"\n")
    else:
        process.send_signal(signal.SIGINT)


def not_on_windows(lacking):
    return pytest.mark.skipif(WINDOWS, reason=f"Windows has no {lacking}")


def data_in(folder):
    """Variables that put the default workspace and history in `folder / "examsmith"`."""
    return {"XDG_DATA_HOME": str(folder), "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(folder)}


def cache_in(folder):
    """Variables that put the cache below `folder`. On Windows the data goes with it."""
    return {"XDG_CACHE_HOME": str(folder), "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(folder)}


def gtk_settings_in(folder):
    """Variables that make a GTK program on Linux read `folder / "gtk-3.0"`, and not the user's."""
    return {"HOME": str(folder), "XDG_CONFIG_HOME": str(folder)}


def set_variables(monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)


def is_private(path):
    """Windows has no modes. There, the user's profile folder keeps other accounts out."""
    mode = stat.S_IMODE(path.stat().st_mode)
    return WINDOWS or mode == (0o700 if path.is_dir() else 0o600)
