"""Spreads a large job over the cores, in forked copies of the process, since threads would share Python's one lock."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from typing import Any, TypeVar

Answer = TypeVar("Answer")
Work = Callable[[list[Any]], Answer]

# A smaller job would be over before the workers had paid for their start.
_FEWEST_CHARACTERS = 150_000
_PARTS_PER_CHUNK, _SMALLEST_PART = 4, 512
# A worker has its next part at hand when it finishes one. Results wait for their turn, but not without limit.
_QUEUED_PER_WORKER, _WAITING_PER_CORE = 2, 4
_has_one_core = ContextVar("has_one_core", default=False)
_work_of_worker: list[Work[Any]] = []


def usable_cores() -> int:
    """Within a container's limit, and within `OMP_NUM_THREADS`, by which Spark and Ray give each task its share."""
    if _has_one_core.get():
        return 1
    from loky import cpu_count

    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(min(cpu_count(), int(limit)), 1) if limit.isdecimal() else cpu_count()


def spread(work: Work[Answer], chunks: Iterable[list[Any]], count: int | None = None) -> Iterator[Answer]:
    """What `work` gives for the chunks, or for parts of them, in order. `count` is the number of items, if known."""
    head = list(islice(chunks := iter(chunks), 1))
    is_large = head and len(head[0]) > 1 and sum(map(size_of, head[0])) >= _FEWEST_CHARACTERS
    cores, chunks = usable_cores() if is_large and _may_fork() else 1, chain(head, chunks)
    if cores == 1 or not (workers := _start_workers(work, cores - 1)):
        yield from map(work, chunks)
        return
    try:
        yield from _share(work, _parts(chunks, count or sys.maxsize, cores), workers, cores)
    except BrokenExecutor as error:
        raise ChildProcessError(
            "A worker was killed. If memory ran out, set OMP_NUM_THREADS to fewer cores."
        ) from error
    finally:
        workers.shutdown(cancel_futures=True)


def size_of(item: Any) -> int:
    """The characters of a text, or of a tuple that starts with one."""
    text = item[0] if isinstance(item, tuple) and item else item
    return len(text) if isinstance(text, str) else 0


def _may_fork() -> bool:
    """A copy would wait for ever on a lock that another thread held. In a user's own worker, the cores are taken."""
    from multiprocessing import parent_process

    # tqdm leaves a thread behind, which sleeps and takes no lock of ours.
    threads = [own for own in threading.enumerate() if type(own).__module__ != "tqdm._monitor"]
    return sys.platform == "linux" and len(threads) == 1 and parent_process() is None


def _parts(chunks: Iterable[list[Any]], left: int, cores: int) -> Iterator[tuple[list[Any], int]]:
    """Each, with the number of items after it. They shrink toward the end, so that the cores finish together."""
    largest = 0
    for chunk in chunks:
        largest = max(largest, -(-len(chunk) // _PARTS_PER_CHUNK))
        while chunk:
            size = min(max(left // (_QUEUED_PER_WORKER * cores), _SMALLEST_PART), largest)
            size = len(chunk) if len(chunk) < 1.5 * size else size
            yield chunk[:size], left - size
            chunk, left = chunk[size:], left - size


def _share(
    work: Work[Answer], parts: Iterator[tuple[list[Any], int]], workers: Executor, cores: int
) -> Iterator[Answer]:
    """This process works too when the others are busy, so what it loads and caches is there for the next call."""
    waiting: deque[Future[Answer]] = deque()
    while True:
        try:
            part, left = next(parts, (None, 0))
            if part is None:
                break
            # Near the end, a part that queued behind another would be done last, while this process stood idle.
            queued = _QUEUED_PER_WORKER if left > len(part) else min(left, 1)
            if sum(not own.done() for own in waiting) < queued * (cores - 1):
                waiting.append(workers.submit(_work_in_worker, part))
            else:
                with _on_one_core():
                    (done := Future[Answer]()).set_result(work(part))
                waiting.append(done)
        except Exception:
            # The results before a failure come first.
            yield from (own.result() for own in waiting)
            raise
        while waiting and (waiting[0].done() or len(waiting) > _WAITING_PER_CORE * cores):
            yield waiting.popleft().result()
    yield from (own.result() for own in waiting)


@contextmanager
def _on_one_core() -> Iterator[None]:
    before, torch = _has_one_core.set(True), sys.modules.get("torch")
    if torch:
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
    try:
        yield
    finally:
        _has_one_core.reset(before)
        if torch:
            torch.set_num_threads(threads)


def _start_workers(work: Work[Any], count: int) -> Executor | None:
    """None where the system has no semaphores, as on AWS Lambda, or allows no more processes."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    users_own = set(active_children())
    try:
        workers = ProcessPoolExecutor(count, get_context("fork"), _become_worker, (work, _open_files()))
        # The first task starts them all.
        workers.submit(int)
    except (OSError, NotImplementedError):
        for started in set(active_children()) - users_own:
            started.kill()
        return None
    return workers


def _open_files() -> list[int]:
    listed = os.listdir("/proc/self/fd")  # noqa: PTH208
    # The listing's own number is free again.
    return [int(number) for number in listed if int(number) > 2 and os.path.lexists(f"/proc/self/fd/{number}")]


def _become_worker(work: Work[Any], users_files: list[int]) -> None:
    from multiprocessing import parent_process

    _work_of_worker.append(work)
    # Collecting the parent's objects would touch, and so copy, all its memory.
    gc.freeze()
    # A pipe or a lock that the user closes must not stay open here.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for number in users_files:
        os.dup2(nowhere, number)
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w")
    # Ctrl-C is the parent's to handle, and a parent that is killed can't stop its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with, args=[parent_process()], daemon=True).start()


def _end_with(parent: Any) -> None:
    parent.join()
    os._exit(1)


def _work_in_worker(part: list[Any]) -> Any:
    with _on_one_core():
        return _work_of_worker[0](part)
