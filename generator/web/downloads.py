"""Finished files, as one zip with a folder for students and one for the teacher."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from datetime import datetime
from tempfile import TemporaryFile
from typing import BinaryIO
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from flask import Blueprint, redirect, send_file, url_for
from werkzeug import Response

from ..api.listing import Bank
from ..api.writing import File, Paper, Progress, distinct_versions, paper_files
from ..errors import UserError
from .forms import Output
from .site import Store, notices, page
from .token_store import Scratch

blueprint = Blueprint("downloads", __name__, url_prefix="/files")

MAX_BYTES = 500_000_000  # before packing


def send_zip(name: str, files: Iterable[File]) -> Response:
    def write(stream: BinaryIO) -> None:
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


def send_written(name: str, write: Callable[[BinaryIO], None]) -> Response:
    """Call it within `job()`, for a form that has `data-download`.

    The file is made whole first, and has no name on disk, so that even a kill leaves nothing.
    """
    with ExitStack() as stack:
        write(made := stack.enter_context(TemporaryFile()))
        made.seek(0)
        response = send_file(made, as_attachment=True, download_name=name)
        stack.pop_all()  # The response closes it.
    response.headers["Examsmith-File"] = quote(name)
    return response


class Download(Scratch):
    def __init__(self, name: str, paper: Paper, files: Iterable[File], back: str) -> None:
        """`back` is the address of the form that it came from."""
        super().__init__()
        self.name, self.back, self.made = f"{name}.zip", back, datetime.now()
        self.title, self.code, self.lang = paper.title, paper.code, paper.lang
        self.versions, self.is_exam = len(distinct_versions(paper)), paper.exam is not None
        self.roles: dict[str, str] = {}  # By path in the zip.
        self.notices = notices()  # Writing the files may add to them.
        room = MAX_BYTES
        with ZipFile(self.path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for file in files:
                self.roles[file.path] = file.role
                with archive.open(file.path, "w") as member:
                    for chunk in file.chunks:
                        if (room := room - member.write(chunk)) < 0:
                            raise UserError("web.large_zip", megabytes=MAX_BYTES // 10**6)

    def listed(self, folder: str) -> list[tuple[str, str]]:
        """The role and the name of each main file in that folder."""
        paths = ((role, path.split("/")) for path, role in self.roles.items() if role)
        return [(role, parts[-1]) for role, parts in paths if parts[1] == folder]

    def text(self, path: str) -> str:
        with ZipFile(self.path) as archive:
            return archive.read(path).decode()


DOWNLOADS = Store[Download](10)


def offer(paper: Paper, bank: Bank, output: Output, progress: Progress, back: str) -> Response:
    settings = output.settings._replace(progress=progress)
    files = (  # A worksheet's go in the folders that an exam's come in.
        file if paper.exam else file._replace(path=f"{paper.name}/{reader}/{file.path}")
        for reader, file in paper_files(paper, output.formats, settings, bank)
    )
    download = Download(paper.name, paper, files, back)
    return redirect(url_for("downloads.ready", token=DOWNLOADS().add(download)), 303)


def made_at(back: str) -> list[tuple[str, Download]]:
    """What is still kept from that form, by token."""
    return [(token, one) for token, one in DOWNLOADS().latest() if one.back == back]


@blueprint.get("/<token>")
def ready(token: str) -> Response:
    download = DOWNLOADS()[token]
    notices().extend(download.notices)
    return page("web/ready.html", download=download, token=token)


@blueprint.get("/<token>/zip")
def fetch(token: str) -> Response:
    download = DOWNLOADS()[token]
    return send_file(
        download.path, "application/zip", as_attachment=True, download_name=download.name
    )
