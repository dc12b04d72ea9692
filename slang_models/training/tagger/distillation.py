"""A teacher's labels for English text that nobody labelled."""

import gzip
import json
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from ...data_builders.files import SourceFiles
from ...data_builders.own_labels import letters, text_key, unlabelled
from ...data_builders.sources.everyday_english import read_masc, read_tatoeba
from ...data_builders.sources.ewt import read_ewt
from ...data_builders.sources.social_media import read_goemotions, read_tweeteval
from ...data_builders.sources.wiktionary import Wiktionary
from ...inference.batching import chunks
from ...inference.tagger import Tagger
from ...spans import Corpus, Row, overlaps, tags_to_spans

_LONGEST_TEXT = 300
_LEAST_CHANCE = 0.05


def unlabelled_english(files: SourceFiles, dictionary: Wiktionary) -> list[str]:
    """Every source that allows commercial use, less the rows of all our labelled splits and their copies."""
    treebank = (sentence["text"] for sentence in read_ewt(files)["train"])
    sources = (read_goemotions(files), read_tweeteval(files), dictionary.examples, treebank)
    texts = unlabelled("en", chain(*sources, read_masc(files), read_tatoeba(files)))
    return [text for text in texts if len(text) <= _LONGEST_TEXT]


def label_texts(teacher: Tagger, texts: Iterable[str]) -> Iterator[list[tuple[int, int, float]]]:
    """The start, end and chance of being slang of the teacher's spans, and of each word that it has doubts about."""
    scheme = teacher.model.scheme
    for chunk in chunks(texts):
        encoded, (tags, probabilities, _) = teacher.decode(chunk, {})
        found = tags_to_spans(tags, probabilities, chunk, encoded, scheme)
        for row, (spans, words) in enumerate(zip(found, teacher.featurizer.word_offsets(chunk), strict=True)):
            tokens, own = encoded.offsets[row], (1 - probabilities[encoded.span_of(row), scheme.outside]).tolist()
            chance_at = {start: chance for (start, end), chance in zip(tokens, own, strict=True) if end > start}
            doubts = [word for word in words[1:-1] if chance_at[word[0]] >= _LEAST_CHANCE and not overlaps(word, spans)]
            yield [
                (start, end, round(max(chance for at, chance in chance_at.items() if start <= at < end), 2))
                for start, end in sorted([(span["start"], span["end"]) for span in spans] + doubts)
            ]


def write_teacher_labels(teacher: Tagger, texts: list[str], path: Path) -> None:
    """Gzipped JSONL, with a `key` in place of each text, as our own labels ship."""
    with gzip.open(path, "wt", encoding="utf-8") as file:
        for text, spans in zip(texts, label_texts(teacher, texts), strict=True):
            print(json.dumps({"key": text_key(text), "spans": spans}), file=file)


def read_teacher_rows(path: str, files: SourceFiles, corpus: Corpus) -> list[Row]:
    """Rows whose spans have a `chance`. Their `source` is `teacher`, or `teacher-plain` if they have no span."""
    if not Path(path).is_file():
        raise ValueError(f"{path} is missing. Write it with label_text.py, or name it with --teacher_labels.")
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        spans_of = {row["key"]: row["spans"] for row in map(json.loads, lines)}
    dictionary = Wiktionary(files)
    held_out = {letters(row["text"]) for split, rows in corpus.items() if split != "train" for row in rows}
    return [
        {
            "text": text,
            "source": "teacher" if spans else "teacher-plain",
            "spans": [
                {"start": start, "end": end, "type": dictionary.span_type(text[start:end]), "chance": chance}
                for start, end, chance in spans
            ],
        }
        for text in unlabelled_english(files, dictionary)
        if (spans := spans_of.get(text_key(text))) is not None and letters(text) not in held_out
    ]
