"""The command line. Each command is a module here, imported only when it runs."""

from .shell import Commands

main = Commands(
    "examsmith",
    modules={
        "list": "listing",
        "worksheet": "worksheet",
        "solve": "solve",
        "exam": "exam",
        "scan": "scan",
        "grade": "grade",
        "retake": "retake",
        "follow-up": "follow_up",
        "render": "render",
        "drill": "drill",
        "progress": "progress",
        "lesson": "lesson",
        "site": "site",
        "serve": "serve",
        "backup": "backup",
        "restore": "restore",
        "new": "new",
        "import": "importing",
        "check": "check",
        "refit": "refit",
    },
    hidden={"refit"},
)
