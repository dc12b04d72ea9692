"""The experiment of Pei, Sun and Xu on public data: Urban Dictionary examples against WSJ sentences."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from .builder import SPLITS, Row, split_by_hash
from .own_labels import letters, squeeze

LEXICON_SIZE = 25_000
MOST_UNKNOWN_WORDS = 0.2
_WORD = re.compile(r"[^\W\d_]+")


def paper_rows(examples: Iterable[tuple[str, str]], news: Iterable[str]) -> Iterator[Row]:
    """As many positives as negatives in each split. No term or sentence is in two splits."""
    # The examples are in lower case with no final stop, which must not tell the classes apart.
    sentences = list(dict.fromkeys(re.sub(r"[.!?]+(?=[\"')]*$)", "", text.lower()).strip() for text in news))
    counts = Counter(word for sentence in sentences for word in _WORD.findall(sentence))
    # The sample has fewer than 25,000 words. If all were in the lexicon, the filter would pass every sentence.
    lexicon = {word for word, count in counts.most_common(LEXICON_SIZE) if count > 1}

    negatives = [
        {"text": text, "spans": [], "source": "wsj", "split": split_by_hash(text)}
        for text in sentences
        if (words := _WORD.findall(text))
        and sum(word not in lexicon for word in words) / len(words) <= MOST_UNKNOWN_WORDS
    ]
    positives = list({row["text"]: row for row in _positives(examples, lexicon)}.values())
    generator = random.Random(0)
    for split in SPLITS:
        classes = [[row for row in rows if row["split"] == split] for rows in (positives, negatives)]
        balanced = [row for rows in classes for row in generator.sample(rows, min(map(len, classes)))]
        generator.shuffle(balanced)
        yield from balanced


def find_term(term: str, text: str) -> list[tuple[int, int]]:
    """Where `term` stands as whole words, in any case."""
    return [match.span() for match in re.finditer(rf"(?<!\w){re.escape(term)}(?!\w)", text, re.IGNORECASE)]


def _positives(examples: Iterable[tuple[str, str]], lexicon: set[str]) -> Iterator[Row]:
    for term, example in examples:
        term, text = squeeze(term.lower()), squeeze(example)
        span_type = "NEW_SENSE" if lexicon.issuperset(_WORD.findall(term)) else "NEW_WORD"
        if term and (found := find_term(term, text)):
            yield {
                "text": text,
                "spans": [{"start": start, "end": end, "type": span_type} for start, end in found],
                "source": "urban-dictionary",
                "split": split_by_hash(letters(term)),
            }
