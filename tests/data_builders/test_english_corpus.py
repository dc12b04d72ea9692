import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import combinations, pairwise

import datasets
import pytest

from slang_models import load_corpus
from slang_models.data_builders import files, own_labels
from slang_models.data_builders.files import SourceFileError, SourceFiles
from slang_models.data_builders.sources.ewt import read_ewt
from slang_models.data_builders.sources.social_media import read_goemotions, read_tweeteval


def marked(rows):
    return {
        row["text"]: [(row["text"][span["start"] : span["end"]], span["type"]) for span in row["spans"]] for row in rows
    }


@pytest.fixture
def server(data_dir, monkeypatch):
    """Serves the made-up sources on loopback, in place of GitHub."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=data_dir)) as httpd:
        threading.Thread(target=httpd.serve_forever, daemon=True).start()
        base = f"http://127.0.0.1:{httpd.server_port}/{{source}}"
        monkeypatch.setattr(files, "FILE_URL", base + "/{path}")
        monkeypatch.setattr(files, "ARCHIVE_URL", base + "/archive.tar.gz")
        monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", False)
        yield
        httpd.shutdown()


def test_social_joins_labels_and_derives_types(data_dir):
    corpus = load_corpus("english", "social", data_dir=data_dir)
    assert corpus.num_rows == {"train": 42, "validation": 10, "test": 10}
    assert marked(corpus["test"])["the bab is sick lol"] == [("sick", "NEW_SENSE"), ("lol", "NEW_WORD")]
    assert marked(corpus["train"])["Bros & caps"] == [("Bros", "NEW_WORD"), ("caps", "NEW_SENSE")]
    assert marked(corpus["train"])["no cap it works"] == [("no cap", "NEW_SENSE")]


def test_paper_is_balanced_filtered_and_shares_no_term(data_dir):
    corpus = {split: marked(rows) for split, rows in load_corpus("english", "paper", data_dir=data_dir).items()}
    terms = [{span for spans in rows.values() for span in spans} for rows in corpus.values()]
    assert all(first and not first & second for first, second in combinations(terms, 2))
    assert all(2 * sum(map(bool, rows.values())) == len(rows) for rows in corpus.values())
    negatives = [text for rows in corpus.values() for text, spans in rows.items() if not spans]
    assert all(text.startswith("the ") and text.endswith((" isn't up", " is")) for text in negatives)


def test_opensub_follows_the_official_split(data_dir):
    corpus = load_corpus("english", "opensub", data_dir=data_dir)
    assert [marked(rows) for rows in corpus.values()] == [
        {"A brother, Bro.": [("Bro", "NEW_WORD")]},
        {"Good day.": []},
        {"Get' em.": [("em", "NEW_WORD")]},
    ]


def test_held_out_text_is_not_among_the_training_resources(data_dir):
    sources = SourceFiles(data_dir)
    assert own_labels.unlabelled("en", [*read_goemotions(sources), *read_tweeteval(sources)]) == ["an unlabelled tweet"]
    treebank = read_ewt(sources)
    assert [len(treebank[split]) for split in ("train", "validation", "test")] == [58, 1, 1]


@pytest.mark.parametrize("name", ["goemotions/train.tsv", "wiktionary/archive.tar.gz"])
def test_a_missing_or_altered_file_is_named_even_after_a_build(data_dir, name):
    load_corpus("english", data_dir=data_dir)
    (data_dir / name).write_bytes((data_dir / name).read_bytes()[:-100])
    with pytest.raises(SourceFileError, match=f"{name} is altered.*https://.*github"):
        load_corpus("english", data_dir=data_dir)
    (data_dir / name).unlink()
    with pytest.raises(SourceFileError, match=f"{name} is missing.*https://.*github"):
        load_corpus("english", data_dir=data_dir)


def test_a_bad_download_is_named_and_not_kept(server, data_dir):
    path = data_dir / "tweeteval/text.txt"
    content = path.read_bytes()
    path.unlink()
    with pytest.raises(SourceFileError, match=r"Could not download tweeteval/text\.txt \(.*404.*data_dir"):
        load_corpus("english")
    path.write_bytes(b"something else")
    with pytest.raises(SourceFileError, match=r"tweeteval/text\.txt is altered"):
        load_corpus("english")
    path.write_bytes(content)
    assert load_corpus("english")["train"].to_list() == load_corpus("english", data_dir=data_dir)["train"].to_list()


def test_opensub_says_where_to_get_it(data_dir):
    with pytest.raises(SourceFileError, match=r"no download.*slang-llm-benchmark"):
        load_corpus("english", "opensub")


@pytest.mark.parametrize("language", ["en", "ja"])
def test_shipped_labels_hold_no_text_and_written_rows_are_well_formed(language):
    assert {key for row in own_labels.read_labels(language) for key in row} == {
        "key",
        "source",
        "split",
        "sampling",
        "spans",
    }
    for row in own_labels.read_written(language):
        edges = [0, *(edge for span in row["spans"] for edge in span[:2]), len(row["text"])]
        assert all(before <= after for before, after in pairwise(edges))
