"""Uploaded files. The name that a browser sends is shown in messages, and never used as a path."""

import os
import re
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flask import g, request

from ..api.exams import MAX_SPREADSHEET
from ..errors import UserError
from .context import AppState, Store, lang, name_uploads, workspace
from .guards import MAX_FORM

LIMITS = {  # bytes, by the form's field
    "roster": MAX_SPREADSHEET,
    "responses": MAX_SPREADSHEET,
    "gradebook": MAX_SPREADSHEET,
    "data": MAX_SPREADSHEET,
    "corrections": 10_000_000,
    "record": 100_000_000,
    "question_file": 100_000_000,
    "backup": 4_000_000_000,
}

_LONGEST_NAME = 150


def shown_name(name: str | None) -> str:
    """The name that a browser sent with a file, on one line and not too long."""
    return " ".join((name or "").split())[-_LONGEST_NAME:]


class Upload:
    """A private file in the workspace's folder. It is deleted with this object, or at exit."""

    def __init__(self, name: str, suffix: str = "") -> None:
        handle, path = tempfile.mkstemp(suffix, dir=workspace().temporary())
        os.close(handle)
        self.path, self.name, self.token = Path(path), name, ""
        weakref.finalize(self, self.path.unlink, missing_ok=True)


UPLOADS = Store[Upload](28)


def forget_students(app_state: AppState) -> None:
    """After erasing, drops earlier requests' uploads and notices, which may name students."""
    app_state.pending_notices.clear()
    for token, upload in UPLOADS.of(app_state).latest():
        UPLOADS.of(app_state).discard(token)
        upload.path.unlink(missing_ok=True)


class Uploads(dict[str, Upload]):
    """A form's files, by field.

    No browser refills a file field. So a form that comes back with an error carries a token for
    each file, in `kept_FIELD`, and the user need not choose it again.
    """

    limits = LIMITS  # For the layouts.

    @contextmanager
    def received(self, *fields: str, with_suffix: bool = False) -> Iterator[None]:
        """Saves those fields' files. From then on, messages call each by its original name.

        `with_suffix` keeps each file's extension, for a reader that goes by it.
        """
        request.max_content_length = MAX_FORM + sum(LIMITS[field] for field in fields)
        g.uploads = self
        try:
            with workspace().errors():
                for field in fields:
                    self._receive(field, with_suffix)
            for field, upload in list(self.items()):
                if upload.path.stat().st_size > LIMITS[field]:
                    UPLOADS().discard(self.pop(field).token)
                    megabytes = LIMITS[field] // 10**6
                    raise UserError("files.too_big", path=upload.name, megabytes=megabytes)
            yield
        except UserError as error:
            name_uploads(error)
            raise

    def _receive(self, field: str, with_suffix: bool) -> None:
        if file := request.files.get(field):
            name = shown_name(file.filename)
            suffix = re.search(r"\.[A-Za-z]{1,6}$", name) if with_suffix else None
            self[field] = upload = Upload(name, suffix[0] if suffix else "")
            file.save(upload.path)
            upload.token = UPLOADS().add(upload)
        elif token := request.form.get(f"kept_{field}"):
            if (earlier := UPLOADS().find(token)) is None:
                raise UserError("web.upload_gone")
            self[field] = earlier

    def pasted(self, field: str, text: str, label: UserError) -> None:
        """A text that is not blank becomes a file, which messages call `label`."""
        if text.strip():
            with workspace().errors():
                self[field] = upload = Upload(label.message(lang()))
                upload.path.write_bytes(text.encode())

    def required(self, field: str, message: str = "workspace.choose_file") -> Upload:
        if field not in self:
            raise UserError(message)
        return self[field]

    def discard(self) -> None:
        """Call it once the files have been used, so that no copy is left on disk."""
        for upload in self.values():
            UPLOADS().discard(upload.token)
            upload.path.unlink(missing_ok=True)
