import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, AutoModelForTokenClassification, AutoTokenizer

import slang_models
from slang_models.auto import TOKENIZER_OF_MODEL
from slang_models.checkpoints import bundled_names
from slang_models.modeling.text.versions import FORMAT_VERSION
from slang_models.training.saving import save_at_half_precision
from tiny import TEXTS, TINY_MODELS, tiny_english

RELEASED = sorted(Path(__file__).parents[1].glob("checkpoints/*/*"))
RELOAD = """
import sys, torch, slang_models
from transformers import AutoModel, AutoTokenizer
for folder in sys.argv[2:]:
    model, tokenizer = AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    output = model(**tokenizer(sys.argv[1], return_tensors="pt"))[0]
    torch.save({"output": output, **dict(model.named_parameters()), **dict(model.named_buffers())}, folder + ".pt")
"""


def test_everything_survives_a_copy_and_a_new_process(tmp_path):
    expected = {}
    for name, build in TINY_MODELS.items():
        model, tokenizer = build()
        for parameter in model.parameters():
            parameter.data.fill_(0.5)
        for part in (model, tokenizer):
            part.save_pretrained(tmp_path / "saved")
        shutil.move(tmp_path / "saved", tmp_path / name)
        output = model(**tokenizer(TEXTS[0], return_tensors="pt"))[0]
        expected[name] = {"output": output, **dict(model.named_parameters()), **dict(model.named_buffers())}
    subprocess.run([sys.executable, "-c", RELOAD, TEXTS[0], *expected], cwd=tmp_path, check=True)
    for name, tensors in expected.items():
        torch.testing.assert_close(torch.load(tmp_path / f"{name}.pt"), tensors, atol=0, rtol=0)


def test_lstm_weights_in_one_storage_are_all_saved(tiny, tmp_path):
    """cuDNN lays an LSTM's weights out like this."""
    model, _ = tiny
    for lstm in (module for module in model.modules() if isinstance(module, torch.nn.LSTM)):
        torch.nn.utils.vector_to_parameters(torch.nn.utils.parameters_to_vector(lstm.parameters()), lstm.parameters())
        assert len({weight.untyped_storage().data_ptr() for weight in lstm.parameters()}) == 1
    model.save_pretrained(tmp_path)
    torch.testing.assert_close(AutoModel.from_pretrained(tmp_path).state_dict(), model.state_dict())


@pytest.mark.parametrize("folder", RELEASED, ids=lambda folder: f"{folder.parent.name}/{folder.name}")
def test_a_checkpoint_of_an_earlier_release_opens_whole(folder):
    """The releases themselves saved these, and what they computed. Never write them again."""
    expected = json.loads((folder / "expected.json").read_bytes())
    model, report = AutoModel.from_pretrained(folder, output_loading_info=True)
    assert not any(report.values())
    inputs = AutoTokenizer.from_pretrained(folder)(expected["texts"], padding=True, return_tensors="pt")
    output = model(**inputs)[expected["output"]]
    found = output.softmax(-1) if expected["output"] == "logits" else output
    torch.testing.assert_close(found, torch.tensor(expected["values"]), atol=1e-4, rtol=1e-4)


def test_every_model_type_has_a_checkpoint_of_this_format():
    configs = [json.loads((folder / "config.json").read_bytes()) for folder in RELEASED]
    saved = {config["model_type"] for config in configs if config["format_version"] == FORMAT_VERSION}
    assert saved == {model.config_class.model_type for model in TOKENIZER_OF_MODEL}


def test_export_stores_half_precision_and_loads_float32_with_exact_counts(tmp_path):
    model, tokenizer = tiny_english()
    model.encoder.features.collocations.words.fill({5: (16_777_217,)})
    save_at_half_precision(model, tokenizer, tmp_path)
    assert load_file(tmp_path / "model.safetensors")["head.crf.transitions"].dtype == torch.float16
    loaded = AutoModelForTokenClassification.from_pretrained(tmp_path)
    assert {parameter.dtype for parameter in loaded.parameters()} == {torch.float32}
    assert loaded.encoder.features.collocations.words.table(np.array([5])).item() == 16_777_217


def test_parameters_that_a_checkpoint_lacks_are_initialised(tmp_path):
    tiny_english()[0].save_pretrained(tmp_path)
    weights = load_file(tmp_path / "model.safetensors")
    kept = {name: weight for name, weight in weights.items() if "crf" not in name and "boosting" not in name}
    save_file(kept, tmp_path / "model.safetensors", metadata={"format": "pt"})
    loaded = AutoModel.from_pretrained(tmp_path)
    assert not any(parameter.any() for parameter in loaded.head.crf.parameters())
    assert (loaded.encoder.boosting.bias == 1).all()


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "slang-bilstm-crf", "format_version": 99}))
    with pytest.raises(ValueError, match="Upgrade slang-models"):
        AutoConfig.from_pretrained(tmp_path)


@pytest.mark.parametrize("name", bundled_names())
def test_a_bundled_checkpoint_is_small_whole_and_has_no_pickle(name):
    files = list(Path(slang_models.checkpoint(name)).iterdir())
    assert sum(file.stat().st_size for file in files) <= 13_000_000
    assert {file.suffix for file in files} <= {".json", ".md", ".onnx", ".py", ".safetensors"}
    _, report = AutoModel.from_pretrained(slang_models.checkpoint(name), output_loading_info=True)
    assert not any(report.values())
