"""Sends finished files. None is kept: the workspace can make each again."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from flask import send_file
from werkzeug import Response

from ..api.writing import File
from ..errors import UserError

MAX_BYTES = 500_000_000  # before packing


def send_zip(name: str, files: Iterable[File]) -> Response:
    def write(stream: IO[bytes]) -> None:
        room = MAX_BYTES
        with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for file in files:
                with archive.open(file.path, "w") as member:
                    for chunk in file.chunks:
                        if (room := room - member.write(chunk)) < 0:
                            raise UserError("web.large_zip", megabytes=MAX_BYTES // 10**6)

    return send_written(f"{name}.zip", write)


def send(file: File) -> Response:
    return send_written(file.path.rpartition("/")[2], lambda to: to.writelines(file.chunks))


def send_written(name: str, write: Callable[[IO[bytes]], None]) -> Response:
    """Call it within `job()`, for a form that has `data-download`.

    It is written in full to a temporary file first, which even a killed server does not leave.
    """
    with ExitStack() as stack:
        write(made := stack.enter_context(TemporaryFile()))
        made.seek(0)
        response = send_file(made, as_attachment=True, download_name=name)
        stack.pop_all()  # The response closes it.
    response.headers["Examsmith-File"] = quote(name)
    return response
