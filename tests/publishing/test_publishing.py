"""The real huggingface_hub client, against a loopback server."""

import os
import shutil
import subprocess
import sys
import threading
from io import BytesIO
from pathlib import Path

import pytest
import torch
from gensim.models import KeyedVectors
from huggingface_hub import constants
from huggingface_hub.utils import _http
from pyarrow import parquet

import slang_models
from fake_hub import TOKEN, USER, FakeHub
from own_rows import taught_rows, write_jsonl
from slang_models import train
from slang_models.cli import main
from slang_models.corpora import builder_class
from slang_models.data_builders.licences import LICENCES
from slang_models.training.saving import save_at_half_precision
from tiny import TINY_MODELS, tiny_hinglish

LOAD = f"""
import sys, transformers
try:
    plain = transformers.AutoTokenizer.from_pretrained("{USER}/en", trust_remote_code=False)
except ValueError as error:
    assert "trust_remote_code" in str(error)
else:
    raise AssertionError(type(plain))
assert "slang_models" not in sys.modules
tag = transformers.pipeline("token-classification", "{USER}/en", trust_remote_code=True, aggregation_strategy="simple")
assert [span["start"] for span in tag("that party was lit")] == [15]
tag.model.save_pretrained("again")
import slang_models
assert type(transformers.AutoModel.from_pretrained("again")) is type(tag.model)
assert slang_models.pipeline("{USER}/en")("that party was lit")[0]["word"] == "lit"
assert type(transformers.AutoModel.from_pretrained("{USER}/elmo")).__name__ == "SlangElmoModel"
"""


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with FakeHub() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings = {"ENDPOINT": server.url, "HF_HUB_OFFLINE": False, "HF_HUB_DISABLE_XET": True}
        for name, value in (settings | {"HF_TOKEN_PATH": str(tmp_path / "no-token")}).items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(_http.time, "sleep", lambda seconds: None)
        yield server
        server.shutdown()


def test_round_trip(hub, tmp_path):
    save_at_half_precision(*TINY_MODELS["elmo"](), tmp_path / "elmo")
    assert main(["push", "slang-bilstm-crf", f"{USER}/en"]) == 0
    assert main(["push", str(tmp_path / "elmo"), "elmo", "--public"]) == 0
    assert hub.private == {f"{USER}/en": True, f"{USER}/elmo": False}
    assert b"license: cc-by-sa-4.0" in hub.repos[f"{USER}/en"]["README.md"]
    environment = os.environ | {"HF_ENDPOINT": hub.url, "HF_HUB_OFFLINE": "0", "HF_HOME": str(tmp_path / "home")}
    subprocess.run([sys.executable, "-c", LOAD], cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, check=True)
    # The second time, the files come from the cache.
    light = f"import sys, slang_models; assert slang_models.load('{USER}/en').detect('lmao')['has_slang']"
    for offline in "01":
        environment |= {"HF_HUB_OFFLINE": offline}
        subprocess.run(
            [sys.executable, "-c", f"{light}; assert 'torch' not in sys.modules"], env=environment, check=True
        )
    assert sorted(path.name for path in (tmp_path / "again").glob("*.py")) == ["slang_models_auto.py"]


def test_training_publishes_only_the_models_files_and_no_path_or_token(hub, tmp_path):
    base = shutil.copytree(slang_models.checkpoint("slang-bilstm-crf"), tmp_path / "secretfolder")
    rows = [{**row, "text": f"{row['text']} secretname"} for row in taught_rows("en", "zorply")]
    flags = ["--train_file", write_jsonl(tmp_path / "secretfile.jsonl", rows), "--output_dir", str(tmp_path / "mine")]
    train.main(["--model_name_or_path", str(base), *flags, "--max_steps", "2", "--push_to_hub", "--hub_token", TOKEN])
    files = hub.repos[f"{USER}/mine"]
    assert hub.private[f"{USER}/mine"]
    assert sorted(files) == [
        "README.md",
        "config.json",
        "model.safetensors",
        "network.onnx",
        "scores.json",
        "slang_models_auto.py",
        "tokenizer.json",
        "tokenizer_config.json",
    ]
    for private in ("secretname", "secretfile", "secretfolder", str(tmp_path)):
        assert not any(private.encode() in content for content in files.values())
    assert all(
        part in files["README.md"].decode() for part in ("cc-by-sa-4.0", "## Limits", "| span |", "50 training rows")
    )
    assert not any(TOKEN.encode() in path.read_bytes() for path in (tmp_path / "mine").rglob("*") if path.is_file())


def test_a_missing_token_is_named_before_any_work(hub, monkeypatch, capsys, tmp_path):
    monkeypatch.delenv("HF_TOKEN")
    assert main(["push", "slang-bilstm-crf", f"{USER}/en"]) == 1
    flags = ["--train_file", write_jsonl(tmp_path / "own.jsonl", taught_rows("en", "zorply")), "--push_to_hub"]
    with pytest.raises(SystemExit, match="1"):
        train.main(["--model_name_or_path", "slang-bilstm-crf", *flags, "--output_dir", str(tmp_path / "out")])
    assert capsys.readouterr().err.count("hf auth login") == 2
    assert not (tmp_path / "out").exists()


def test_a_public_repository_needs_the_flag(hub, tmp_path, capsys):
    hub.repos[name := f"{USER}/open"], hub.private[name] = {}, False
    flags = ["--train_file", write_jsonl(tmp_path / "own.jsonl", taught_rows("en", "zorply")), "--max_steps=1"]
    flags += ["--model_name_or_path=slang-bilstm-crf", f"--output_dir={tmp_path / 'open'}", "--push_to_hub"]
    assert main(["push", "slang-bilstm-crf", name]) == 1
    with pytest.raises(SystemExit, match="1"):
        train.main(flags)
    assert capsys.readouterr().err.count("is public") == 2
    assert not (hub.repos[name] or hub.blobs or (tmp_path / "open").exists())
    train.main([*flags, "--public", "--hub_revision=trial"])
    assert hub.repos[name] == {}
    assert "model.safetensors" in hub.branches[name, "trial"]


def test_an_older_models_files_are_removed_and_others_stay(hub):
    hub.repos[name := f"{USER}/en"] = dict.fromkeys(["special_tokens_map.json", "vocab.txt", "notes.md"], b"{}")
    hub.private[name] = True
    assert main(["push", "slang-bilstm-crf", name]) == 0
    assert hub.repos[name].keys() & {"special_tokens_map.json", "vocab.txt", "notes.md"} == {"notes.md"}


def test_a_wrong_token_and_a_403_are_told_apart(hub, monkeypatch, capsys):
    assert main(["push", "hinglish-abuse-lstm", "another/model"]) == 1
    assert "may not write to another/model" in capsys.readouterr().err
    monkeypatch.setenv("HF_TOKEN", "hf_wrong")
    assert main(["push", "hinglish-abuse-lstm", f"{USER}/model"]) == 1
    assert "did not accept the token" in capsys.readouterr().err


def test_an_upload_that_is_cut_off_commits_nothing_and_can_be_repeated(hub, capsys):
    hub.cut_uploads = True
    assert main(["push", "hinglish-abuse-lstm", f"{USER}/hi"]) == 1
    assert "cut off" in capsys.readouterr().err
    assert hub.repos[f"{USER}/hi"] == {}
    hub.cut_uploads = False
    assert main(["push", "hinglish-abuse-lstm", f"{USER}/hi"]) == 0
    weights = Path(slang_models.checkpoint("hinglish-abuse-lstm"), "model.safetensors")
    assert hub.repos[f"{USER}/hi"]["model.safetensors"] == weights.read_bytes()


def test_the_papers_word_lists_are_refused(hub, tmp_path, capsys):
    model, tokenizer = tiny_hinglish()
    save_at_half_precision(model, tokenizer.from_vocabulary([], preprocessing="paper"), tmp_path)
    assert main(["push", str(tmp_path), f"{USER}/paper"]) == 1
    assert "no licence" in capsys.readouterr().err
    assert not hub.repos


def test_weights_that_are_cut_off_are_not_published(hub, tmp_path, capsys):
    save_at_half_precision(*tiny_hinglish(), tmp_path)
    os.truncate(tmp_path / "model.safetensors", 900)
    assert main(["push", str(tmp_path), f"{USER}/cut"]) == 1
    assert "model.safetensors is cut off" in capsys.readouterr().err
    assert not hub.repos


def test_a_corpus_goes_up_as_parquet_with_its_licences(hub, data_dir):
    assert main(["push-corpus", "english", "social", f"{USER}/rows", "--data-dir", str(data_dir)]) == 0
    files = hub.repos[f"datasets/{USER}/rows"]
    rows = parquet.read_table(BytesIO(files["data/test.parquet"])).to_pylist()
    assert rows == slang_models.load_corpus("english", data_dir=data_dir)["test"].to_list()
    assert b"| GoEmotions | Apache-2.0 |" in files["README.md"]
    assert hub.private[f"datasets/{USER}/rows"]


@pytest.mark.parametrize(
    ("language", "config", "source"),
    [("english", "paper", "Urban Dictionary"), ("english", "opensub", "OpenSub"), ("hinglish", "pooled", "HOT")],
)
def test_a_source_that_forbids_it_is_refused(hub, capsys, language, config, source):
    assert main(["push-corpus", language, config, f"{USER}/rows"]) == 1
    assert source in capsys.readouterr().err
    assert not hub.repos


@pytest.mark.parametrize("language", ["english", "japanese", "hinglish"])
def test_every_source_has_a_licence(language):
    assert {source for sources in builder_class(language).sources.values() for source in sources} <= LICENCES.keys()


@pytest.mark.parametrize(("name", "token"), [("english-crf", "lit"), ("hinglish", "lit"), ("elmo", "草")])
def test_vectors_open_in_gensim(tmp_path, name, token):
    model, tokenizer = TINY_MODELS[name]()
    save_at_half_precision(model, tokenizer, tmp_path)
    assert main(["vectors", str(tmp_path), "--output", str(tmp_path / "vectors.txt")]) == 0
    inputs = tokenizer(token, return_tensors="pt")
    if name == "hinglish":
        read = []
        model.lstm.register_forward_pre_hook(lambda _, arguments: read.extend(arguments))
        model(**inputs)
        (expected,) = read
    else:
        table = model.embeddings.characters if name == "elmo" else model.encoder.features.embeddings["word_vectors"]
        expected = table(inputs["input_ids"])
    found = torch.tensor(KeyedVectors.load_word2vec_format(tmp_path / "vectors.txt")[token])
    torch.testing.assert_close(found, expected[0, 1], atol=0.01, rtol=0)
