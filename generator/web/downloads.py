"""Finished files, as one zip with a folder for students and one for the teacher."""

from collections.abc import Iterable
from contextlib import ExitStack
from datetime import datetime
from tempfile import TemporaryFile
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
    """Call it within `job()`, for a form that has `data-download`."""
    return send(File("", f"{name}.zip", ()), members=files)


def send(file: File, members: Iterable[File] | None = None) -> Response:
    """It is made whole first, in a file without a name, so that a kill leaves nothing behind."""
    with ExitStack() as stack:
        made = stack.enter_context(TemporaryFile())
        made.writelines(file.chunks)
        if members is not None:
            room = MAX_BYTES
            with ZipFile(made, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                for one in members:
                    with archive.open(one.path, "w") as member:
                        for chunk in one.chunks:
                            if (room := room - member.write(chunk)) < 0:
                                raise UserError("web.large_zip", megabytes=MAX_BYTES // 10**6)
        made.seek(0)
        response = send_file(made, as_attachment=True, download_name=file.path.rpartition("/")[2])
        stack.pop_all()  # The response closes it.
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
