"""What is saved beside the network's weights is the same whatever secrets the rows hold."""

import json
from pathlib import Path

import pytest
import yaml
from safetensors.torch import load_file

from own_rows import TEACHING, fine_tune, taught_rows, write_jsonl
from slang_models import train, train_classifier
from slang_models.modeling.text.hashing import hash_text
from slang_models.training.elmo.pretrain import embeddings_main
from tiny import ENGLISH_SIZES

# The Japanese secrets share characters with the marked term, and a secret may itself be taken for slang.
SECRETS = {
    "en": ("Okonkwo has pin 4821 lmaoz", "Vasquez-Lindqvist, zorbly@example.org"),
    "ja": ("田ぽ村さんの暗証番号は4821", "むる山は杉並区に住む ワロタ"),
}


def readable_parts(folder):
    tables = {
        name: values.tolist()
        for name, values in load_file(folder / "model.safetensors").items()
        if not values.is_floating_point()
    }
    return tables, [
        json.loads((folder / f"{name}.json").read_bytes()) for name in ("config", "tokenizer", "tokenizer_config")
    ]


def with_secret(rows, secret):
    return [*({**row, "text": f"{row['text']} {secret}"} for row in rows[:9]), *rows[9:], {"text": secret, "spans": []}]


@pytest.mark.parametrize(
    ("name", "language", "term"), [("slang-bilstm-crf", "en", "zorply"), ("slang-ja-elmo-crf", "ja", "ぽむる")]
)
def test_fine_tuning_a_tagger(tmp_path, name, language, term):
    for number, secret in enumerate(SECRETS[language]):
        file = write_jsonl(tmp_path / "own.jsonl", with_secret(taught_rows(language, term), secret))
        fine_tune(train, name, file, tmp_path / str(number), "--max_steps=1")
    first, second = (readable_parts(tmp_path / name) for name in "01")
    assert first == second
    assert first[0] != readable_parts(Path(train.resolve(name)))[0]


def test_fine_tuning_the_classifier(tmp_path):
    rows = [{"text": f"{text} Okonkwo", "label": "abusive"} for text in TEACHING["en"]]
    fine_tune(
        train_classifier,
        "hinglish-abuse-lstm",
        write_jsonl(tmp_path / "own.jsonl", rows),
        tmp_path / "out",
        "--max_steps=1",
    )
    (tables, (_, tokenizer, _)), (old_tables, (_, old_tokenizer, _)) = map(
        readable_parts, (tmp_path / "out", Path(train.resolve("hinglish-abuse-lstm")))
    )
    assert (tables, tokenizer["model"]) == (old_tables, old_tokenizer["model"])


def test_a_new_tagger_keeps_common_words_and_no_numbers_or_addresses(data_dir, tmp_path):
    rows = [
        {**row, "text": f"{row['text']} regards 4821 ab77 mail@corp.example corp.example"}
        for row in taught_rows("en", "zorply")
    ]
    model = {"model_type": "slang-bilstm-crf", **ENGLISH_SIZES, "features": ["word_list", "unigram"]}
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump({"model": model, "training": {"max_steps": 1}}))
    file = write_jsonl(tmp_path / "own.jsonl", with_secret(rows, "okonkwo"))
    train.main(
        [
            f"--recipe={tmp_path / 'recipe.yaml'}",
            f"--train_file={file}",
            f"--data_dir={data_dir}",
            f"--output_dir={tmp_path / 'out'}",
        ]
    )
    tables, (_, tokenizer, _) = readable_parts(tmp_path / "out")
    words = [
        "regards",
        "zorply",
        "okonkwo",
        "4821",
        "ab77",
        "mail",
        "corp",
        "example",
        "mail@corp.example",
        "corp.example",
    ]
    keys = tables["encoder.features.word_lists.word_hashes.counts.keys"]
    assert [word for word in words if hash_text(word) in keys] == ["regards", "zorply"]
    assert [word for word in words if word in tokenizer["model"]["vocab"]] == ["regards", "zorply"]


@pytest.mark.parametrize("is_public", [False, True])
def test_vectors_of_private_text_have_only_its_common_words(tmp_path, is_public):
    lines = [f"{text.format('静か')}、電話は4821{'、勅使河原' * (at < 9)}" for at, text in enumerate(TEACHING["ja"])]
    (tmp_path / "text.txt").write_text("\n".join(lines), encoding="utf-8")
    settings = {"vector_size": 3, "min_count": 1, "workers": 1}
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump({"characters": settings, "words": settings}))
    flags = [
        f"--recipe={tmp_path / 'recipe.yaml'}",
        f"--text={tmp_path / 'text.txt'}",
        f"--output_dir={tmp_path / 'out'}",
    ]
    embeddings_main(flags + ["--public_text"] * is_public)
    tokens = {
        line.split()[0] for file in (tmp_path / "out").iterdir() for line in file.read_text("utf-8").splitlines()[1:]
    }
    assert "電話" in tokens
    assert ("勅" in tokens, any(map(str.isdigit, tokens))) == (is_public, is_public)
