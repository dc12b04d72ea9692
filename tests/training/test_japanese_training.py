"""From made-up sources to a tagger: the corpus, word2vec, ELMo, the CRF and the experiments."""

import gzip
import json
from collections import Counter
from pathlib import Path

import held_out_terms
import japanese_tables
import pytest
import yaml

import slang_models
from fake_sources import POSTS
from slang_models import load_corpus
from slang_models.train import main
from slang_models.training.elmo.plain_text import TextSource, read_sources
from slang_models.training.elmo.pretrain import elmo_main, embeddings_main

VECTORS = {"vector_size": 9, "min_count": 1, "workers": 1}


@pytest.fixture
def tagger_flags(data_dir, tmp_path, monkeypatch):
    """Pre-trains a tiny language model, and gives a function that writes a tagger's recipe on top of it."""
    monkeypatch.chdir(tmp_path)

    def flags(recipe):
        Path("recipe.yaml").write_text(yaml.safe_dump(recipe))
        return ["--recipe", "recipe.yaml", "--data_dir", str(data_dir)]

    pretraining = flags(
        {
            "text": [{"source": "forum"}, {"source": "chat", "repeats": 2}],
            "characters": VECTORS,
            "words": VECTORS,
            "model": {"elmo_size": 16, "softmax_cutoffs": [9]},
            "training": {"num_train_epochs": 8, "learning_rate": 0.03, "eval_strategy": "no", "save_strategy": "no"},
        }
    )
    embeddings_main([*pretraining, "--output_dir", "vectors"])
    elmo_main([*pretraining, "--embeddings", "vectors", "--output_dir", "elmo"])
    Path("slang.tsv.gz").write_bytes(gzip.compress("word\treading\tstd_sense_any_entry\n沼\tぬま\t1\n".encode()))

    def tagger_flags(corpus, epochs, **model):
        return flags(
            {
                "language": "japanese",
                "corpus": corpus,
                "model": {"model_type": "slang-ja-elmo-crf", "lstm_size": 7, "dropout": 0.0, **model},
                "resources": {"elmo": "elmo", "dictionary": "slang.tsv.gz"},
                "training": {"num_train_epochs": epochs, "learning_rate": 0.05},
            }
        )

    return tagger_flags


@pytest.mark.parametrize(
    ("level", "tokens", "tags"),
    [
        ("word", "雨 で ぴえん", "O O B-NEW_WORD"),
        ("character", "雨 で ぴ え ん", "O O B-NEW_WORD I-NEW_WORD I-NEW_WORD"),
    ],
)
def test_social_has_tags_at_either_level(data_dir, level, tokens, tags):
    corpus = load_corpus("japanese", level=level, data_dir=data_dir)
    assert corpus.num_rows == {"train": 129, "validation": 16, "test": 16}
    assert corpus["test"][0]["spans"] == [{"start": 3, "end": 4, "type": "NEW_SENSE"}]
    assert (corpus["train"][-1]["tokens"], corpus["train"][-1]["tags"]) == (tokens.split(), tags.split())


def test_paper_tests_each_word_in_both_senses_and_trains_on_no_held_out_row(data_dir):
    paper, social = (load_corpus("japanese", config, data_dir=data_dir) for config in ("paper", "social"))
    assert list(Counter((row["term"], bool(row["spans"])) for row in paper["test"]).values()) == [6] * 8
    assert {*paper["train"]["text"], *paper["validation"]["text"]} <= set(social["train"]["text"])
    assert not set(paper["train"]["text"]) & set(paper["test"]["text"])


def test_pretraining_text_has_no_held_out_row(data_dir, tmp_path):
    (tmp_path / "own.txt").write_text(f"\ufeff{POSTS[0]}！\r\n\r\n私の文\r\n", encoding="utf-8", newline="")
    forum, own = read_sources([TextSource("forum"), TextSource(str(tmp_path / "own.txt"))], str(data_dir))
    assert set(forum) == set(load_corpus("japanese", "paper", data_dir=data_dir)["train"]["text"])
    assert own == ["私の文"]


def test_from_text_to_a_tagger(tagger_flags):
    perplexities = json.loads(Path("elmo/scores.json").read_text())
    num_words = json.loads(Path("elmo/config.json").read_text())["num_words"]
    assert len(perplexities) == 4
    assert all(1 < perplexity < num_words / 2 for perplexity in perplexities.values())

    features = ["characters", "elmo", "word_list", "dictionary", "segmentation"]
    main([*tagger_flags("social", 5, features=features), "--output_dir", "out"])
    assert json.loads(Path("out/scores.json").read_text())["test_span_f1"] > 0.9
    tagger = slang_models.pipeline("out")
    assert [[span["word"] for span in spans] for spans in tagger(["空で 沼だ", "空で 沼を見る"])] == [["沼"], []]
    assert tagger.model.encoder.added.dictionary.counts.size == 1


def test_the_papers_tables(tagger_flags, capsys):
    flags = tagger_flags("paper", 1)
    capsys.readouterr()
    japanese_tables.main([*flags, "--seeds", "1"])
    output = capsys.readouterr().out
    assert output.startswith("The corpus differs")
    assert [output.count(f"| {name} |") for name in japanese_tables.MODELS] == [4, 4, 4]


def test_word_scores_count_the_levels_tokens():
    rows = [{"text": "味噌の味", "term": "味噌", "term_type": "X", "spans": [{"start": 0, "end": 2, "type": "X"}]}]
    predictions = [[{"start": 0, "end": 1, "type": "X"}, {"start": 2, "end": 3, "type": "Y"}]]
    assert japanese_tables.score_words(rows, predictions, "word", "X").tolist() == [[1, 1, 1]]
    assert japanese_tables.score_words(rows, predictions, "character", "X").tolist() == [[1, 1 / 2, 2 / 3]]


def test_a_held_out_term_takes_its_spellings_and_inflections_with_it():
    rows = [
        {"text": text, "source": "open2ch", "spans": [{"start": 0, "end": len(text), "type": "NEW_WORD"}]}
        for text in ("ググる", "ぐぐった", "ｸﾞｸﾞれ", "ヤバい", "やばく", "w", "ｗｗｗ")
    ]
    terms = [held_out_terms.term_of(row["text"], row["spans"][0]) for row in rows]
    assert sorted(Counter(terms).values()) == [2, 2, 3]
    folds = [held_out_terms.hold_out({"train": rows, "validation": []}, fold) for fold in range(5)]
    assert sum(len(removed) for _, removed in folds) == len(rows)
    assert all(len(kept["train"]) + len(removed) == len(rows) for kept, removed in folds)


@pytest.mark.parametrize("name", ["paper", "slang-ja-elmo"])
def test_shipped_pretraining_recipes_run(name, tmp_path):
    recipe = yaml.safe_load((Path(__file__).parents[2] / f"examples/recipes/pretraining/{name}.yaml").read_bytes())
    recipe["model"]["elmo_size"] = 32
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(recipe))
    (tmp_path / "text.txt").write_text("\n".join(POSTS), encoding="utf-8")
    flags = [f"--recipe={tmp_path / 'recipe.yaml'}", f"--text={tmp_path / 'text.txt'}", "--public_text"]
    embeddings_main([*flags, f"--output_dir={tmp_path / 'vectors'}"])
    elmo_main([*flags, f"--embeddings={tmp_path / 'vectors'}", f"--output_dir={tmp_path / 'elmo'}", "--max_steps=1"])
    assert json.loads((tmp_path / "elmo/config.json").read_text())["embedding_size"] == recipe["words"]["vector_size"]


def test_pretraining_text_can_be_a_dataset(data_dir, tmp_path):
    (tmp_path / "dataset").mkdir()
    (tmp_path / "dataset/train.jsonl").write_text(json.dumps({"text": "一行目\n二行目"}) + "\n")
    assert set(read_sources([TextSource(f"hub:{tmp_path / 'dataset'}")], None)[0]) == {"一行目", "二行目"}
