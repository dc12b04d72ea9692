"""A test runner has threads of its own, which rule out forking, so each case runs in a new process."""

import json
import os
import subprocess
import sys
import time

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slang_models.inference import workers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux only")
START = """
import os, sys, time, loky, multiprocessing, threading
from slang_models.inference.batching import answer_in_kind
loky.cpu_count = lambda: 3
TEXTS = [f"{number:050}" for number in range(20_000)]
def with_pid(texts):
    return [(text, os.getpid()) for text in texts]
def processes(texts=TEXTS):
    answered, pids = zip(*answer_in_kind(texts, with_pid, True))
    assert list(answered) == TEXTS[: len(answered)] and not multiprocessing.active_children()
    return len(set(pids))
"""
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}


def output_of(script, **environment):
    command = [sys.executable, "-c", START + script]
    return subprocess.check_output(command, env=ENVIRONMENT | environment, text=True, timeout=120).strip()


@given(sizes=st.lists(st.integers(1, 9000), min_size=1, max_size=4), cores=st.integers(2, 16))
def test_parts_hold_every_item_once_and_in_order(sizes, cores):
    numbers = iter(range(sum(sizes)))
    parts, left = zip(
        *workers._parts([[next(numbers) for _ in range(n)] for n in sizes], sum(sizes), cores), strict=True
    )
    assert [item for part in parts for item in part] == list(range(sum(sizes)))
    assert all(parts) and left[-1] == 0 and all(left[:-1])


def test_only_a_large_job_gets_workers_and_none_outlives_it():
    script = "print(processes() > 1, processes(iter(TEXTS)) > 1, processes(TEXTS[:500]), threading.active_count())"
    assert output_of(script) == "True True 1 1"


@pytest.mark.parametrize(
    "script",
    [
        "os.environ['OMP_NUM_THREADS'] = '1'; print(processes())",
        "threading.Thread(target=time.sleep, args=[99], daemon=True).start(); print(processes())",
        "print(multiprocessing.get_context('fork').Pool(1).apply(processes))",
        "def refuse(): raise BlockingIOError\nos.fork = refuse; print(processes())",
    ],
    ids=["limit", "thread", "pool", "refused"],
)
def test_the_work_stays_in_one_process_where_forking_would_be_wrong(script):
    assert output_of(script) == "1"


@pytest.mark.parametrize(("stream", "count"), [("failing()", 20_000), ("iter([*TEXTS[:16_384], None])", 16_384)])
def test_the_results_before_a_failure_come_first(stream, count):
    script = f"""
def failing():
    yield from TEXTS
    raise TypeError
seen = []
try:
    seen.extend(answer_in_kind({stream}, lambda texts: list(map(str.lower, texts)), True))
except TypeError:
    print(len(seen), seen == TEXTS[: len(seen)])
"""
    assert output_of(script) == f"{count} True"


def test_a_killed_worker_is_named():
    script = """
parent = os.getpid()
try:
    answer_in_kind(TEXTS, lambda texts: texts if os.getpid() == parent else os.kill(os.getpid(), 9), True)
except ChildProcessError as error:
    print(error)
"""
    assert "OMP_NUM_THREADS" in output_of(script)


def test_an_unfinished_stream_holds_no_pipe_open_and_its_workers_end_with_the_parent():
    script = """
reading, writing = os.pipe()
next(stream := answer_in_kind(iter(TEXTS * 9), with_pid, True))
os.close(writing)
assert os.read(reading, 1) == b""
print(*(child.pid for child in multiprocessing.active_children()), flush=True)
time.sleep(99)
"""
    with subprocess.Popen([sys.executable, "-c", START + script], env=ENVIRONMENT, stdout=subprocess.PIPE) as parent:
        left = [psutil.Process(int(pid)) for pid in parent.stdout.readline().split()]
        parent.kill()
    assert len(left) == 2
    deadline = time.monotonic() + 30
    while left := [own for own in psutil.wait_procs(left, 0.1)[1] if own.status() != psutil.STATUS_ZOMBIE]:
        assert time.monotonic() < deadline


@pytest.mark.parametrize("runner", ["load().detect", "pipeline('hinglish-abuse-lstm').moderate"])
def test_workers_give_the_results_of_one_process(runner):
    script = f"""
import slang_models
run, forks = slang_models.{runner}, []
os.register_at_fork(before=lambda: forks.append(1))
samples = ["tbh the door is shut", "終電逃してワロタ", "tu k@mina hai", "the meeting is at noon", "", "it was lit"]
texts = [f"{{samples[n % 6]}} " * (1 + n % 11) for n in range(2500)]
shared = run(texts)
os.environ["OMP_NUM_THREADS"] = "1"
for one, other in zip(shared, run(texts), strict=True):
    assert [span["word"] for span in one["spans"]] == [span["word"] for span in other["spans"]]
    assert one["text"] == other["text"] and abs(one.get("score", 0) - other.get("score", 0)) < 1e-4
print(len(forks), any(result["spans"] for result in shared))
"""
    assert output_of(script) == "2 True"


def test_a_command_writes_every_row_in_order_up_to_a_bad_one(tmp_path):
    rows = [json.dumps({"id": n, "text": "the door is shut, tbh" if n % 50 else "no"}) for n in range(18_000)]
    (tmp_path / "in.jsonl").write_text("\n".join([*rows, "{broken"]))
    script = f"""
from slang_models.cli import main
os.chdir({str(tmp_path)!r})
forks = []
os.register_at_fork(before=lambda: forks.append(1))
print(main(["tag", "--input", "in.jsonl", "--output", "out.jsonl"]), len(forks))
"""
    assert output_of(script) == "1 4"
    written = list(map(json.loads, (tmp_path / "out.jsonl.partial").read_text().splitlines()))
    assert [(row["id"], row["has_slang"]) for row in written] == [(n, bool(n % 50)) for n in range(18_000)]
