"""The program `examsmith`."""

import gc

# Modules and questions are many small objects that hold no cycles. Looking for some would take a
# twentieth of a job, so it is done seldom.
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def run() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 20, 20)
    from .cli import main

    main(prog_name="examsmith")


if __name__ == "__main__":
    run()
