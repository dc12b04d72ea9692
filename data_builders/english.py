"""The English slang corpus."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import ClassVar

from datasets import BuilderConfig, DatasetInfo, Features, Value

from .builder import SPANS, CorpusBuilder, Row
from .english_paper import find_term, paper_rows
from .own_labels import join_labels, read_written
from .sources.everyday_english import read_tatoeba
from .sources.opensub import read_opensub
from .sources.social_media import read_goemotions, read_tweeteval
from .sources.urban_dictionary import read_urban_dictionary
from .sources.wiktionary import Wiktionary
from .sources.wsj import read_wsj


class EnglishSlang(CorpusBuilder):
    BUILDER_CONFIGS: ClassVar = [
        BuilderConfig("social", description="Model-labelled comments, tweets and sentences, and model-written rows"),
        BuilderConfig("paper", description="Urban Dictionary examples against WSJ sentences; not for commercial use"),
        BuilderConfig("opensub", description="The OpenSub-Slang benchmark; CC BY-NC 4.0"),
    ]
    DEFAULT_CONFIG_NAME = "social"
    sources: ClassVar = {
        "social": ("goemotions", "tweeteval", "wiktionary", "tatoeba-en"),
        "paper": ("urban-3dex", "nltk-data"),
        "opensub": ("opensub-slang", "wiktionary"),
    }

    def _info(self) -> DatasetInfo:
        columns = {"text": Value("string"), "spans": SPANS, "source": Value("string")}
        if self.config.name == "social":
            columns["sampling"] = Value("string")
        return DatasetInfo(description=self.config.description, features=Features(columns))

    def read_rows(self) -> Iterator[Row]:
        if self.config.name == "paper":
            return paper_rows(read_urban_dictionary(self.files), read_wsj(self.files))
        dictionary = Wiktionary(self.files)
        return self._social_rows(dictionary) if self.config.name == "social" else self._opensub_rows(dictionary)

    def _social_rows(self, dictionary: Wiktionary) -> Iterator[Row]:
        texts = chain(
            read_goemotions(self.files), read_tweeteval(self.files), dictionary.examples, read_tatoeba(self.files)
        )
        for row in chain(join_labels("en", texts), read_written("en")):
            yield {**row, "spans": _typed(row["text"], row["spans"], dictionary)}

    def _opensub_rows(self, dictionary: Wiktionary) -> Iterator[Row]:
        for split, text, term in read_opensub(self.files):
            # The subtitles move a leading apostrophe to the word before: "see' em".
            found = term and (find_term(term, text) or find_term(term.lstrip("'"), text))
            spans = _typed(text, found[:1] if found else [], dictionary)
            yield {"text": text, "spans": spans, "source": "opensub-slang", "split": split}


def _typed(text: str, spans: Iterable[Sequence[int]], dictionary: Wiktionary) -> list[Row]:
    return [{"start": start, "end": end, "type": dictionary.span_type(text[start:end])} for start, end in spans]
