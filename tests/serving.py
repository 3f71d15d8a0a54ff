"""A real `examsmith serve`, and a way to read what it sends, for the tests of the web app."""

import io
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from zipfile import ZipFile


@contextmanager
def serving(folder, *arguments):
    """Gives its address. Ctrl-C has to end it quietly, with no temporary file left."""
    (temporary := folder / "tmp").mkdir()
    command = [sys.executable, "-m", "examsmith", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        [*command, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | {"XDG_DATA_HOME": str(folder), "TMPDIR": str(temporary)},
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)
            _, errors = server.communicate(timeout=30)
    assert (server.returncode, errors) == (0, "")
    assert not list(temporary.iterdir())


def unzipped(content):
    """Each file by its path below the zip's one folder."""
    with ZipFile(io.BytesIO(content)) as archive:
        assert len({name.partition("/")[0] for name in archive.namelist()}) == 1
        return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def only(files, ending):
    [content] = [content for name, content in files.items() if name.endswith(ending)]
    return content


def record_in(files):
    return json.loads(only(files, "-record.json"))
