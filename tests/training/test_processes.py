"""Each training script on two CPU processes, against one process at the same global batch, with dropout off."""

import json
import os
import runpy
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from accelerate.commands.config.config_args import load_config_from_file

from own_rows import taught_rows, write_jsonl
from slang_models.training.elmo.pretrain import embeddings_main
from slang_models.training.saving import save_at_half_precision
from tiny import ENGLISH_SIZES, tiny_english, tiny_transformer

EXAMPLES = Path(__file__).parents[2] / "examples"
VECTORS = {"vector_size": 9, "min_count": 1, "workers": 1}
RECIPES = {
    "tagger": {
        "model": {"model_type": "slang-bilstm-crf", **ENGLISH_SIZES, "dropout": 0.0, "word_dropout": 0.0},
        "resources": {"pos_epochs": 3},
    },
    "classifier": {
        "corpus": "hot",
        "embeddings": "glove",
        "embedding_epochs": 2,
        "model": {"embedding_size": 9, "lstm_size": 9, "embedding_dropout": 0.0, "lstm_dropout": 0.0},
    },
    "abuse": {
        "model": {"model_type": "hinglish-abuse-spans", "num_subwords": 99, "dropout": 0.0, "word_dropout": 0.0},
        "views": {"copies": 2, "joined": 0.3},
        "adversarial_step": 0.1,
    },
    "elmo": {
        "text": [{"source": "forum"}, {"source": "chat"}],
        "characters": VECTORS,
        "words": VECTORS,
        "model": {"elmo_size": 16, "softmax_cutoffs": [9], "dropout": 0.0},
    },
}


def commands(data_dir, processes):
    rows = taught_rows("en", "zorply")
    own = [
        "--train_file",
        write_jsonl(Path("own.jsonl"), rows),
        "--validation_file",
        write_jsonl(Path("23.jsonl"), rows[:23]),
    ]
    runs = {
        "tagger": ["train_tagger.py", "--recipe", "tagger.yaml"],
        "adapted": ["train_tagger.py", "--model_name_or_path", "base", *own],
        "transformer": ["train_tagger.py", "--model_name_or_path", "encoder", *own],
        "classifier": ["train_classifier.py", "--recipe", "classifier.yaml"],
        "abuse": ["train_classifier.py", "--recipe", "abuse.yaml"],
        "elmo": ["train_elmo.py", "--recipe", "elmo.yaml", "--embeddings", "vectors"],
    }
    shared = {"data_dir": data_dir, "max_steps": 9, "learning_rate": 0.01, "logging_steps": 1, "use_cpu": True}
    shared |= {"per_device_train_batch_size": 12 // processes, "per_device_eval_batch_size": 5, "save_total_limit": 9}
    flags = [f"--{name}={value}" for name, value in shared.items()]
    return [
        [str(EXAMPLES / script), *rest, *flags, f"--output_dir=out-{processes}/{name}"]
        for name, (script, *rest) in runs.items()
    ]


def numbers(folder):
    """Every loss and score that the run logged or wrote."""
    log = json.loads((folder / "checkpoint-9/trainer_state.json").read_text())["log_history"]
    found = {
        f"{at} {name}": value
        for at, entry in enumerate(log)
        for name, value in entry.items()
        if name == "loss" or name.endswith(("_f1", "perplexity"))
    }
    scores = json.loads((folder / "scores.json").read_text())
    return found | {name: value for name, value in scores.get("test", scores).items() if not isinstance(value, dict)}


def test_two_processes_give_the_losses_and_scores_of_one(data_dir, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, recipe in RECIPES.items():
        Path(f"{name}.yaml").write_text(yaml.safe_dump(recipe))
    embeddings_main(["--recipe", "elmo.yaml", "--data_dir", str(data_dir), "--output_dir", "vectors"])
    save_at_half_precision(*tiny_english(dropout=0.0, word_dropout=0.0), Path("base"))
    save_at_half_precision(*tiny_transformer(), Path("encoder"))
    for command in commands(data_dir, 1):
        monkeypatch.setattr(sys, "argv", command)
        runpy.run_path(command[0], run_name="__main__")

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = ["-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes=2", f"--main_process_port={port}"]
    script = [Path(__file__).with_name("run_scripts.py"), tmp_path, json.dumps(commands(data_dir, 2))]
    environment = os.environ | {
        "HF_DATASETS_CACHE": str(tmp_path / "cache"),
        "CUDA_VISIBLE_DEVICES": "",
        "OMP_NUM_THREADS": "1",
    }
    subprocess.run(
        [sys.executable, *launch, "--main_process_ip=127.0.0.1", *script], env=environment, check=True, timeout=300
    )

    for folder in Path("out-1").iterdir():
        assert len(expected := numbers(folder)) > 10
        assert numbers("out-2" / Path(folder.name)) == pytest.approx(expected, rel=2e-3, abs=1e-3), folder.name
    writes = [Path(f"process-{rank}-of-2.json").read_text().count("out-2") for rank in (0, 1)]
    assert writes[0] > 0 == writes[1]


@pytest.mark.parametrize(("name", "machines"), [("multi-gpu", 1), ("multi-node", 2)])
def test_accelerate_reads_the_shipped_configs(name, machines):
    config = load_config_from_file(str(EXAMPLES / f"accelerate/{name}.yaml"))
    assert (config.distributed_type, config.mixed_precision, config.num_machines) == ("MULTI_GPU", "bf16", machines)
