"""The English Web Treebank of Universal Dependencies, with Penn tags."""

from collections.abc import Iterator

from ..builder import Row
from ..files import SourceFiles


def read_ewt(files: SourceFiles) -> dict[str, list[Row]]:
    """Each split's sentences, as `text` and a span for each word with its tag as the `type`."""
    held_out = {
        split: dict(_sentences(files.path("ud-ewt", f"{name}.conllu").read_text(encoding="utf-8")))
        for split, name in (("validation", "dev"), ("test", "test"))
    }
    everything = dict(pair for content in files.archive_members("ud-ewt") for pair in _sentences(content.decode()))
    train = sorted(everything.keys() - held_out["validation"].keys() - held_out["test"].keys())
    return {"train": [everything[name] for name in train]} | {
        split: list(sentences.values()) for split, sentences in held_out.items()
    }


def _sentences(conllu: str) -> Iterator[tuple[str, Row]]:
    for block in conllu.strip().split("\n\n"):
        lines = block.split("\n")
        comments = dict(line[2:].split(" = ", 1) for line in lines if line.startswith("# ") and " = " in line)
        text, spans, end = comments["text"], [], 0
        for number, word, _, _, tag, *_ in (line.split("\t") for line in lines if not line.startswith("#")):
            if number.isdigit():
                start = text.index(word, end)
                end = start + len(word)
                spans.append({"start": start, "end": end, "type": tag})
        yield comments["sent_id"], {"text": text, "spans": spans}
