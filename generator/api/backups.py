"""`backup` and `restore`."""

from datetime import date
from pathlib import Path

from ..errors import UserError
from ..private import replacing
from ..workspace.backup import write_backup
from ..workspace.database import Workspace
from ..workspace.restore import restore_from
from .arguments import FilePath

__all__ = ["backup", "backup_name", "restore", "restore_from", "write_backup"]


def backup(
    file: FilePath | None = None, *, workspace: FilePath | None = None, force: bool = False
) -> Path:
    """Save the whole workspace in one file, and give its path. A folder gets a dated file."""
    kept, path = _opened(workspace), Path(file or ".")
    path = path / backup_name() if path.is_dir() else path
    if not (kept.database.exists() or kept.files.exists() or kept.questions.exists()):
        raise UserError("workspace.none_here", path=kept.folder)
    if path.resolve().is_relative_to(kept.questions.resolve()) or path.resolve() == kept.database:
        raise UserError("workspace.backup_inside", path=path)
    if path.exists() and not force:
        raise UserError("files.exists", path=path)
    try:
        with replacing(path) as stream:
            write_backup(kept, stream)
    except OSError as error:
        raise UserError("writing.unwritable", path=path, detail=error) from None
    return path


def restore(file: FilePath, *, workspace: FilePath | None = None) -> Path | None:
    """Replace the workspace with a backup, once all of that has been checked.

    Gives the folder that has what was there before, if anything was. Restoring it undoes this.
    """
    return restore_from(_opened(workspace), Path(file))


def backup_name() -> str:
    return f"examsmith-backup-{date.today()}.zip"


def _opened(folder: FilePath | None) -> Workspace:
    return Workspace(None if folder is None else Path(folder))
