"""A real `examsmith serve`, and a way to read what it sends, for the tests of the web app."""

import io
import json
import os
import re
import subprocess
from contextlib import contextmanager
from zipfile import ZipFile

from systems import data_in, press_ctrl_c, start_interruptible

ENTRANCES = []  # What the running servers printed. The `page` fixture visits each, to be let in.


@contextmanager
def serving(folder, *arguments, page=None):
    """Gives its address. Ctrl-C has to end it quietly, with no temporary file left.

    Its workspace is `folder / "examsmith"`, so a second call is a restart. A `page` that is
    already open is let in.
    """
    (temporary := folder / "tmp").mkdir(exist_ok=True)
    with start_interruptible(
        *("serve", "--port", 0, "--no-browser", *arguments),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | data_in(folder) | {"TMPDIR": str(temporary)},
    ) as server:
        printed = re.search(r"(http://127\.0\.0\.1:\d+)\S*", server.stdout.readline())
        assert printed, server.stderr.read()
        ENTRANCES.append(printed[0])
        try:
            if page:
                page.context.request.get(printed[0])
            yield printed[1]
        finally:
            ENTRANCES.remove(printed[0])
            press_ctrl_c(server)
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
