import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import slang_models

WITHOUT_TORCH = """
import sys, slang_models
from slang_models.cli import main
sys.modules["torch"] = sys.modules["transformers"] = None
assert slang_models.load().detect("lmao 終電逃してワロタ")["has_slang"]
print(*(main(command) for command in eval(sys.argv[1])))
"""
FORKED = """
import multiprocessing, sys, slang_models
detect = getattr(slang_models, sys.argv[1])("slang-ja-elmo-crf").detect
def count(_):
    return sum(result["has_slang"] for result in detect(["終電逃してワロタ" * 4] * 600))
first = count(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map_async(count, range(2)).get(60) == [first, first] == [600, 600]
"""


def words(result):
    return [span["word"] for span in result["spans"]]


def test_with_no_name_each_script_gets_its_model():
    slang = slang_models.load(meanings=True)
    mixed, plain = slang.detect(["終電逃してワロタ tbh", "the door is shut"])
    assert (mixed["language"], words(mixed), words(plain)) == ("ja", ["ワロタ", "tbh"], [])
    assert mixed["spans"][1]["meaning"] == "to be honest"
    assert slang.detect([]) == []
    assert next(slang.detect(iter(["lmao"]))) == slang.detect("lmao")


def test_threads_share_a_model():
    slang, texts = slang_models.load(), [f"tbh {number} 終電逃してワロタ" * (1 + number % 9) for number in range(80)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(slang.detect, texts)) == list(map(slang.detect, texts))


def test_options_work_when_loading_and_when_calling():
    slang = slang_models.load(threshold=1, glossary={"tbh": "frankly"})
    assert words(slang.detect("tbh no")) == []
    assert slang.detect("tbh no", threshold=0)["spans"][0]["meaning"] == "frankly"
    assert "meaning" not in slang.detect("tbh no", threshold=0, meanings=False)["spans"][0]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: slang_models.load(threshold=2), ValueError, "between 0 and 1"),
        (lambda: slang_models.load(treshold=0), TypeError, "treshold"),
        (lambda: slang_models.load().detect(["a", None]), TypeError, "must be a str"),
        (lambda: slang_models.load().detect("a" * 1_000_001), ValueError, "limit"),
        (lambda: slang_models.load("slang-bilstm-crf", device=99), ValueError, "device 99 is not available"),
        (lambda: slang_models.load("no-such"), ValueError, "not a bundled model"),
        (lambda: slang_models.load("hinglish-abuse-lstm", task="token-classification"), ValueError, "not one of ours"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "slang-bilstm-crf", "format_version": 99}))
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(ValueError, match="Upgrade slang-models"):
        slang_models.load(tmp_path)


def test_the_commands_need_no_torch_and_say_when_they_do(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "lmao", "spans": [[0, 4, "NEW_WORD"]]}\n')
    Path(shutil.copytree(slang_models.checkpoint("slang-bilstm-crf"), tmp_path / "bare"), "network.onnx").unlink()
    commands = [
        ["tag", "lmao"],
        ["moderate", "kal milte hain"],
        ["report", "in.jsonl"],
        ["evaluate", "slang-bilstm-crf", "in.jsonl"],
        ["tag", "--model", "bare", "lmao"],
        ["export", "bare"],
    ]
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_TORCH, repr(commands)], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.endswith("0 0 0 0 1 1\n"), done.stderr
    no_graph, no_export = done.stderr.splitlines()
    assert "slang-models export" in no_graph and "full install" in no_export


def test_onnx_runtime_starts_with_its_telemetry_off():
    script = """
import os, sys, slang_models
sys.addaudithook(lambda event, about: event == "import" and about[0] == "onnxruntime" and print(os.getenv(NAME)))
NAME = "ORT_DISABLE_TELEMETRY"
slang_models.load().detect("lmao")
"""
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "1\n"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("loader", ["load", "pipeline"])
def test_a_model_that_has_run_works_in_forked_workers(loader):
    subprocess.run([sys.executable, "-c", FORKED, loader], check=True)
