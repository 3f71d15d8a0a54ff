"""The teacher's workspace: its classes and papers."""

from ..workspace.classes import StoredClass, add_class, get_class, list_classes, students_of
from ..workspace.database import (
    ConflictError,
    DamagedError,
    MissingError,
    Workspace,
    WorkspaceError,
)
from ..workspace.drafts import list_drafts
from ..workspace.papers import Printing, StoredPaper, add_paper, get_paper, list_papers, record_of

__all__ = [
    "ConflictError",
    "DamagedError",
    "MissingError",
    "Printing",
    "StoredClass",
    "StoredPaper",
    "Workspace",
    "WorkspaceError",
    "add_class",
    "add_paper",
    "get_class",
    "get_paper",
    "list_classes",
    "list_drafts",
    "list_papers",
    "record_of",
    "students_of",
]
