"""Work on several cores, for jobs that are long enough to repay starting them."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_PROCESSES = 4
# Only our own command line sets it: forking another's program is not a library's to decide.
MAY_FORK: ContextVar[bool] = ContextVar("may_fork", default=False)
_WORK: ContextVar[Callable[[Any], Any]] = ContextVar("work")


def in_order(
    pool: "Executor", work: Callable[[Job], Result], jobs: Iterable[Job], ahead: int
) -> Iterator[Result]:
    """As `pool.map`, but never more than `ahead` results in front, so that memory stays flat."""
    running: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            running.append(pool.submit(work, job))
            if len(running) > ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def processes() -> int:
    """How many `in_processes` would use. A fork is safe only on Linux, and with one thread."""
    if sys.platform != "linux" or not MAY_FORK.get() or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), MOST_PROCESSES)


def in_processes(
    work: Callable[[Job], Result], jobs: Iterable[Job], ahead: int = 16, most: int = MOST_PROCESSES
) -> Iterator[Result]:
    """As `map`. Forked processes inherit `work`, and all that is loaded, without a copy."""
    if (count := min(processes(), most)) == 1:
        return map(work, jobs)
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(count, get_context("fork"), _adopt, (work,))
    return in_order(pool, _do, jobs, ahead)


def _adopt(work: Callable[[Any], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _WORK.set(work)


def _exit_with_parent() -> None:
    """If the parent is killed, its workers would wait for ever, and keep its locks."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do(job: Any) -> Any:
    return _WORK.get()(job)
