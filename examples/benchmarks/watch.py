"""Run a command, and print the peak megabytes of all its processes together: watch.py SECONDS COMMAND...

A child's peak starts from its parent's, so this small process stands between the benchmark and what it measures. It
adds up the processes once in so many seconds.
"""

import resource
import subprocess
import sys
from contextlib import suppress
from threading import Event, Thread

import psutil


def sample(process: psutil.Process, seconds: float, peaks: list[int], ended: Event) -> None:
    """A page that several processes share counts once."""
    while not ended.wait(seconds):
        with suppress(psutil.Error):
            peaks.append(sum(own.memory_full_info().pss for own in (process, *process.children(recursive=True))))


if __name__ == "__main__":
    command, peaks, ended = subprocess.Popen(sys.argv[2:]), [0], Event()
    Thread(target=sample, args=(psutil.Process(command.pid), float(sys.argv[1]), peaks, ended), daemon=True).start()
    code = command.wait()
    ended.set()
    print(max(*peaks, 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) / 2**20)
    sys.exit(code)
