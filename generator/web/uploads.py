"""Uploaded files. A client's name for one is only ever text to show."""

import os
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from flask import request

from ..api.exams import MAX_SPREADSHEET
from ..errors import Problems, UserError
from .guards import MAX_FORM
from .site import Site, Store, lang, notices, workspace

LIMITS = {"roster": MAX_SPREADSHEET, "responses": MAX_SPREADSHEET, "record": 100_000_000}
LIMITS["backup"] = 4_000_000_000
LIMITS["gradebook"] = MAX_SPREADSHEET
LIMITS["corrections"] = 10_000_000
LIMITS["data"] = MAX_SPREADSHEET
LIMITS["question_file"] = 100_000_000
MOST_FILES = 20  # in a field that takes several

_LONGEST_NAME = 150


class Upload:
    """A private file in the workspace's folder. It goes when nothing refers to it, or at exit."""

    def __init__(self, name: str) -> None:
        handle, path = tempfile.mkstemp(dir=workspace().temporary())
        os.close(handle)
        self.path = Path(path)
        weakref.finalize(self, self.path.unlink, missing_ok=True)
        self.name, self.token = " ".join(name.split())[-_LONGEST_NAME:], ""


UPLOADS = Store[Upload](MOST_FILES + 8)


def forget_students(server: Site) -> None:
    """After erasing: what a server still holds of earlier requests may name them."""
    server.untold.clear()
    for token, upload in UPLOADS.of(server).latest():
        UPLOADS.of(server).discard(token)
        upload.path.unlink(missing_ok=True)


class Uploads(dict[str, list[Upload]]):
    """By field. No browser refills a file field, so a form that comes back offers them again."""

    @contextmanager
    def received(self, *fields: str) -> Iterator[None]:
        """Within it, an error calls each file by the name that its owner knows."""
        request.max_content_length = MAX_FORM + sum(LIMITS[field] for field in fields)
        try:
            with workspace().errors():
                for field in fields:
                    self._receive(field)
            for field, upload in [(key, one) for key, some in self.items() for one in some]:
                if upload.path.stat().st_size > LIMITS[field]:
                    del self[field]
                    megabytes = LIMITS[field] // 10**6
                    raise UserError("files.too_big", path=upload.name, megabytes=megabytes)
            yield
        except UserError as error:
            self._rename(error)
            raise
        finally:
            for notice in notices():
                self._rename(notice)

    def _receive(self, field: str) -> None:
        kept, sent = UPLOADS(), [*filter(None, request.files.getlist(field))]
        if len(sent) > MOST_FILES:
            raise UserError("web.many_files", limit=MOST_FILES)
        for file in sent:
            upload = Upload(file.filename or "")
            file.save(upload.path)
            upload.token = kept.add(upload)
            self.setdefault(field, []).append(upload)
        for token in () if sent else filter(None, request.form.getlist(f"kept_{field}")):
            if (earlier := kept.find(token)) is None:
                raise UserError("web.upload_gone")
            self.setdefault(field, []).append(earlier)

    def pasted(self, field: str, text: str, label: UserError) -> None:
        """A text that is not blank becomes a file of that name."""
        if text.strip():
            with workspace().errors():
                self[field] = [upload := Upload(label.message(lang()))]
                upload.path.write_bytes(text.encode())

    def required(self, field: str) -> Upload:
        if field not in self:
            raise UserError("workspace.choose_file")
        return self[field][0]

    def discard(self) -> None:
        """Once they have served, so that no copy lingers."""
        for upload in chain.from_iterable(self.values()):
            UPLOADS().discard(upload.token)
            upload.path.unlink(missing_ok=True)

    def paths(self, field: str) -> list[Path]:
        return [upload.path for upload in self.get(field, ())]

    def _rename(self, error: UserError) -> None:
        inner = error.problems if isinstance(error, Problems) else []
        for key, value in error.values.items():
            if isinstance(value, UserError):
                self._rename(value)
            for upload in chain.from_iterable(self.values()):
                if value == upload.path:
                    error.values[key] = upload.name
        for problem in inner:
            self._rename(problem)
