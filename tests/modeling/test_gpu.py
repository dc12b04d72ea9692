"""What a CPU can't show."""

import pytest
import torch
from transformers import AutoModel, TrainingArguments

import slang_models
from own_rows import UNSEEN, taught_rows, write_jsonl
from slang_models import train, train_classifier
from slang_models.checkpoints import bundled_names
from slang_models.training.elmo.trainer import ElmoTrainer
from tiny import JAPANESE_TEXTS, TEXTS, TINY_MODELS

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.parametrize("name", TINY_MODELS)
def test_saving_loses_no_lstm_weight(name, tmp_path):
    model, tokenizer = TINY_MODELS[name]()
    model.cuda()(**tokenizer(TEXTS[0], return_tensors="pt").to("cuda"))
    model.save_pretrained(tmp_path)
    torch.testing.assert_close(AutoModel.from_pretrained(tmp_path).state_dict(), model.cpu().state_dict())


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
@pytest.mark.parametrize("name", bundled_names())
def test_the_pipeline_gives_the_cpus_results(name, dtype):
    texts = [*TEXTS, *JAPANESE_TEXTS, "", "the door is shut. " * 99 + "lol"]
    on_cpu, on_gpu = slang_models.pipeline(name, device="cpu"), slang_models.pipeline(name, device="cuda", dtype=dtype)
    devices = set()
    for module in on_gpu.model.modules():
        module.register_forward_pre_hook(
            lambda _, inputs: devices.update(x.device.type for x in inputs if torch.is_tensor(x))
        )
    tolerance = 1e-4 if dtype == "float32" else 0.05
    for found, expected in zip(on_gpu(texts), on_cpu(texts), strict=True):
        found, expected = ([result] if isinstance(result, dict) else result for result in (found, expected))
        assert found == [{**item, "score": pytest.approx(item["score"], abs=tolerance)} for item in expected]
    assert devices == {"cuda"}


@pytest.mark.parametrize("precision", [[], ["--bf16"], ["--fp16"]])
@pytest.mark.parametrize(
    ("name", "language", "term"), [("slang-bilstm-crf", "en", "zorply"), ("slang-ja-elmo-crf", "ja", "ぽよみ")]
)
def test_a_tagger_learns(tmp_path, name, language, term, precision):
    file = write_jsonl(tmp_path / "own.jsonl", taught_rows(language, term))
    train.main(
        [
            "--model_name_or_path",
            name,
            "--train_file",
            file,
            "--output_dir",
            str(tmp_path / "out"),
            "--num_train_epochs=1",
            *precision,
        ]
    )
    assert slang_models.pipeline(tmp_path / "out", device="cpu")(UNSEEN[language][0].format(term))[0]["word"] == term


@pytest.mark.parametrize("precision", [[], ["--bf16"], ["--fp16"]])
def test_the_classifier_learns(tmp_path, precision):
    file = write_jsonl(
        tmp_path / "own.jsonl", [{"text": f"{who} zorbuta hai", "label": "abusive"} for who in ("tu", "woh")]
    )
    train_classifier.main(
        ["--train_file", file, "--output_dir", str(tmp_path / "out"), "--num_train_epochs=1", *precision]
    )
    assert slang_models.pipeline(tmp_path / "out", device="cpu")("yeh zorbuta hai")[0]["label"] == "abusive"


@pytest.mark.parametrize("precision", [{}, {"bf16": True}, {"fp16": True}])
def test_elmo_learns(tmp_path, precision):
    arguments = TrainingArguments(tmp_path, max_steps=40, learning_rate=0.03, save_strategy="no", **precision)
    trainer = ElmoTrainer(
        *TINY_MODELS["elmo"](), arguments, train_lines=JAPANESE_TEXTS, held_out={"own": JAPANESE_TEXTS}
    )
    before = trainer.evaluate()["eval_own_forward_perplexity"]
    trainer.fit()
    assert trainer.evaluate()["eval_own_forward_perplexity"] < before / 2
