import csv
import json
import re
import select
import shutil
import signal
import subprocess
import sys
import time

import pytest

import slang_models
from slang_models.cli import main
from slang_models.cli.writers import format_pretty


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status = main(["tag", "--no-meanings", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


def test_arguments(run):
    assert run("ngl that new album is sick", "I feel sick") == (
        0,
        "[[ngl]] that new album is [[sick]]\nI feel sick\n",
        "",
    )


def test_jsonl(run):
    result = json.loads(run("--format", "jsonl", "oh lol")[1])
    assert list(result) == ["text", "language", "has_slang", "score", "spans"]
    (span,) = result["spans"]
    unexplained = {"meaning": None, "term": None, "kind": None}
    assert span == {"start": 3, "end": 6, "word": "lol", "type": "NEW_WORD", "score": span["score"], **unexplained}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("saved", "named"), [("utf-8", "utf-8"), ("utf-8-sig", "utf-8"), ("utf-16", "utf-16")])
def test_a_file_gives_a_line_for_each_line(run, tmp_path, newline, saved, named):
    (tmp_path / "in.txt").write_bytes(newline.join(["café lol", "", "a\u2028b"]).encode(saved))
    assert run("--input", tmp_path / "in.txt", "--encoding", named) == (0, "café [[lol]]\n\na\\u2028b\n", "")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("café".encode("cp1252"), "--encoding"),
        ("lol".encode("utf-16"), "--encoding"),
        (b"ok\n" + b"a" * 1_000_001, "Line 2"),
        (None, "No such file"),
    ],
    ids=["cp1252", "utf-16", "too long", "missing"],
)
def test_a_bad_file_gets_one_line_that_names_the_cause(run, tmp_path, content, message):
    if content is not None:
        (tmp_path / "in.txt").write_bytes(content)
    status, _, errors = run("--input", tmp_path / "in.txt")
    assert (status, errors.count("\n")) == (1, 1)
    assert message in errors
    assert "in.txt" in errors


@pytest.mark.parametrize("output_format", ["pretty", "jsonl"])
def test_escape_codes_stay_text(run, output_format):
    text = "\x1b]0;title\x07 lol \x9b2J\u202e\n\udc80"
    output = run("--format", output_format, text)[1]
    assert output[:-1].isprintable()
    assert output_format == "pretty" or json.loads(output)["text"] == text


def test_colour():
    result = {"text": "oh lol", "spans": [{"start": 3, "end": 6, "word": "lol", "type": "NEW_WORD"}]}
    assert format_pretty(result, colour=True) == "oh \x1b[1;35mlol\x1b[0m"


def test_stdin_into_a_pipe_that_closes(tmp_path):
    (tmp_path / "in.txt").write_text("lol\n" * 50_000)
    command = [sys.executable, "-m", "slang_models", "tag", "--no-meanings"]
    with (tmp_path / "in.txt").open() as lines:
        process = subprocess.Popen(command, stdin=lines, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "[[lol]]\n"
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)


def test_each_text_goes_to_the_model_of_its_script(run):
    texts = ["また鯖落ちてて草", "lol", "鯖の味噌煮", "lol ¯\\_(ツ)_/¯", "ｶﾞﾁ"]
    results = [json.loads(line) for line in run("--format", "jsonl", *texts)[1].splitlines()]
    assert [(result["text"], result["language"]) for result in results] == list(
        zip(texts, ["ja", "en", "ja", "en", "ja"], strict=True)
    )
    assert [span["word"] for span in results[0]["spans"]] == ["鯖", "草"]
    assert json.loads(run("--format", "jsonl", "--model", "slang-bilstm-crf", "草")[1])["language"] == "en"


def test_moderate(capsys):
    assert main(["moderate", "--format", "jsonl", "kal milte hain", "tu bahut kamina hai saale"]) == 0
    results = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(list(result), result["label"]) for result in results] == [
        (["text", "label", "scores", "harm", "spans"], label) for label in ("benign", "abusive")
    ]
    main(["moderate", "kal milte hain\x1b"])
    assert re.fullmatch(r"benign   [01]\.\d\d  kal milte hain\\x1b\n", capsys.readouterr().out)


def test_a_model_for_the_other_task_is_refused(run, capsys):
    assert "not one of ours for token-classification" in run("--model", "hinglish-abuse-lstm", "lol")[2]
    assert main(["moderate", "--model", "slang-bilstm-crf", "lol"]) == 1


def test_meanings_follow_a_tab(capsys):
    main(["tag", "tbh ok"])
    main(["tag", "--format", "jsonl", "tbh ok"])
    pretty, line = capsys.readouterr().out.splitlines()
    assert pretty == "[[tbh]] ok\ttbh: to be honest"
    assert json.loads(line)["spans"][0]["meaning"] == "to be honest"


def test_other_columns_are_kept_and_formulas_stay_text(run, tmp_path):
    (tmp_path / "in.csv").write_text('=id;score;Body\n007;-5;"=1+1\nlol"\n@x;;草\x1b\n', encoding="utf-8")
    flags = ["--input", tmp_path / "in.csv", "--text-column", "body"]
    assert run(*flags, "--output", tmp_path / "out.csv") == (0, "", "")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [[row[name] for name in ("'=id", "input_score", "text")] for row in csv.DictReader(file)]
    assert rows == [["007", "-5", "'=1+1\nlol"], ["'@x", "", "草\x1b"]]
    assert "\x1b" not in run(*flags, "--format", "csv")[1]
    first = json.loads(run(*flags, "--format", "jsonl")[1].splitlines()[0])
    assert (first["=id"], first["input_score"], first["text"]) == ("007", "-5", "=1+1\nlol")


def test_a_failed_run_keeps_the_old_output_and_its_own_results(run, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "lol"}\n' * 9000 + "{")
    (tmp_path / "out.jsonl").write_text("old")
    flags = ["--input", tmp_path / "in.jsonl", "--output", tmp_path / "out.jsonl"]
    status, _, errors = run(*flags)
    assert status == 1
    assert re.fullmatch(r".*Line 9001 .*out\.jsonl\.partial\.\n", errors)
    assert (tmp_path / "out.jsonl.partial").read_text().count("\n") == 9000
    (tmp_path / "in.jsonl").write_text("")
    assert "has no texts" in run(*flags)[2]
    assert (tmp_path / "out.jsonl").read_text() == "old"
    (tmp_path / "in.jsonl").write_text('{"text": "lol", "n": NaN}')
    assert run(*flags)[0] == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]
    assert json.loads((tmp_path / "out.jsonl").read_text())["n"] is None


def test_a_line_of_a_pipe_gets_its_result_while_the_pipe_is_open():
    command = [sys.executable, "-m", "slang_models", "tag", "--no-meanings"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for word in ("lol", "tbh"):
            print(word, file=process.stdin, flush=True)
            assert select.select([process.stdout], [], [], 120)[0]
            assert process.stdout.readline() == f"[[{word}]]\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("model.safetensors", b"version https://git-lfs.github.com/spec/v1\n"),
        ("config.json", b'{"model_type": '),
        ("tokenizer.json", b""),
        ("tokenizer_config.json", None),
    ],
)
def test_a_damaged_checkpoint_gets_one_line_that_names_the_file(run, tmp_path, name, content):
    folder = shutil.copytree(slang_models.checkpoint("slang-bilstm-crf"), tmp_path / "model")
    (folder / name).unlink()
    if content is not None:
        (folder / name).write_bytes(content)
    status, _, errors = run("--model", folder, "lol")
    assert (status, errors.count("\n"), name in errors) == (1, 1, True)


def test_a_misspelt_folder_is_not_sent_to_the_hub(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs").mkdir()
    assert "No such folder: runs/frist" in run("--model", "runs/frist", "lol")[2]


def test_a_report_is_refused_another_formats_name(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["report", "in.txt", "--output", "page.docx"])
    assert "name a .html file" in capsys.readouterr().err


def test_the_input_is_never_overwritten(run, tmp_path):
    (tmp_path / "in.txt").write_text("lol")
    (tmp_path / "link.txt").symlink_to(tmp_path / "in.txt")
    assert "also an input" in run("--input", tmp_path / "in.txt", "--output", tmp_path / "link.txt")[2]
    assert (tmp_path / "in.txt").read_text() == "lol"


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_ends_the_run_quietly_and_leaves_no_file(tmp_path, stop, status):
    command = [sys.executable, "-m", "slang_models", "tag", "--output", tmp_path / "out.jsonl"]
    # A shell starts background jobs with Ctrl-C ignored.
    restore = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, **restore) as process:
        while not any(tmp_path.iterdir()) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
        assert (process.wait(), process.stderr.read(), list(tmp_path.iterdir())) == (status, b"", [])


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["--help"], 0),
        (["tag", "--threshold", "2"], 2),
        (["tag", "x", "--input", "y"], 2),
        (["tag", "--input", "absent"], 1),
    ],
)
def test_help_and_usage_errors_do_not_import_torch(arguments, status):
    process = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "slang_models", *arguments], capture_output=True, text=True
    )
    assert process.returncode == status
    assert "slang_models.cli" in process.stderr
    assert "torch" not in process.stderr
