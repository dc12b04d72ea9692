"""Time one system once, in a process of its own, and print JSON: measure.py SYSTEM MODE FILE"""

import json
import os
import resource
import sys
import time
from pathlib import Path

from systems import SYSTEMS, Run

WARM_UP, SINGLE_CALLS = 200, 1000


def rate(run: Run, calls: list[list[str]]) -> float:
    start = time.perf_counter()
    for call in calls:
        run(call)
    return sum(map(len, calls)) / (time.perf_counter() - start)


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(system: str, mode: str, file: Path) -> dict[str, float]:
    """No text is read twice, so no cache can help more than it would a user."""
    if mode.endswith("on one core"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    if mode.startswith("stream"):
        run = SYSTEMS[system]([])
        with file.open(encoding="utf-8") as lines:
            start = time.perf_counter()
            count = sum(1 for _ in run(line.rstrip("\n") for line in lines))
        return {"batched": count / (time.perf_counter() - start)}
    texts = file.read_text(encoding="utf-8").split("\n")
    run = SYSTEMS[system](texts)
    run(texts[:WARM_UP] if mode != "long" else ["warm up"])
    if mode == "long":
        before = peak_megabytes()
        return {"seconds": 1 / rate(run, [texts]), "megabytes": peak_megabytes() - before}
    singles, batched = texts[WARM_UP : WARM_UP + SINGLE_CALLS], texts[WARM_UP + SINGLE_CALLS :]
    one_by_one = {"one by one": rate(run, [[text] for text in singles])} if mode == "both" else {}
    return one_by_one | {"batched": rate(run, [batched])}


if __name__ == "__main__":
    print(f"\n{json.dumps(measure(sys.argv[1], sys.argv[2], Path(sys.argv[3])))}")
