"""Work on several cores, for jobs that are long enough to repay starting them.

`in_turns` starts in a few milliseconds, and suits jobs of equal length. A pool is slower to
start, and hands each job to whichever worker is free.
"""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar, copy_context
from math import ceil
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar, cast

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_PROCESSES = 4
_WORTH_SHARING = 150  # questions, to draw or to write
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
    """How many a job may use. A fork is safe only on Linux, and with one thread."""
    if sys.platform != "linux" or not MAY_FORK.get() or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), MOST_PROCESSES)


def is_shared(questions: int) -> bool:
    return questions >= _WORTH_SHARING and processes() > 1


def lots(count: int, most: int, questions: int) -> list[range]:
    """`range(count)` in about equal lots of up to `most`: as many for one core as for another."""
    cores = processes() if is_shared(questions) else 1
    needed = min(cores * ceil(count / (cores * most)), count)
    return [range(count * i // needed, count * (i + 1) // needed) for i in range(needed)]


def in_turns(
    work: Callable[[Job], Result], jobs: Sequence[Job], questions: int
) -> Generator[Result, None, None]:
    """As `map`. If the jobs come to enough `questions`, this process and its forks take turns.

    `work` must have no effect but its result. A job that fails in a fork is done again here, and
    so raises its error here.
    """
    if not (jobs[1:] and is_shared(questions)):
        yield from map(work, jobs)
        return
    import pickle

    count, context = min(processes(), len(jobs)), copy_context()
    context.run(MAY_FORK.set, False)  # The cores are taken.

    def alone(job: Job) -> Result:
        return context.run(work, job)

    def received(pipe: BinaryIO, job: Job) -> Result:
        with suppress(EOFError, pickle.UnpicklingError):
            return cast(Result, pickle.load(pipe))
        return alone(job)

    with ExitStack() as stack:
        pipes = {n: stack.enter_context(_forked(alone, jobs[n::count])) for n in range(1, count)}
        for place, job in enumerate(jobs):
            yield received(pipes[turn], job) if (turn := place % count) else alone(job)


@contextmanager
def _forked(work: Callable[[Job], object], jobs: Iterable[Job]) -> Iterator[BinaryIO]:
    """A pipe with the pickled results. The fork ends on any error, as when nobody reads them."""
    assert sys.platform == "linux"
    import fcntl
    import pickle

    reading, writing = os.pipe()
    with suppress(OSError):  # With the usual 64 KB, the fork would wait after every version.
        fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, 2**20)
    if not (fork := os.fork()):
        try:
            os.close(reading)
            with os.fdopen(writing, "wb") as pipe:
                for job in jobs:
                    pickle.dump(work(job), pipe)
                    pipe.flush()
        finally:
            os._exit(0)
    os.close(writing)
    try:
        with os.fdopen(reading, "rb") as pipe:
            yield pipe
    finally:
        # It is gone already if whoever started us ignores SIGCHLD.
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(fork, signal.SIGKILL)
            os.waitpid(fork, 0)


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
