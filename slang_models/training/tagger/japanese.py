"""Builds an untrained Japanese tagger on a pre-trained language model."""

import csv
import gzip
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from transformers import TrainingArguments

from ...checkpoints import resolve
from ...data_builders.files import SourceFiles
from ...inference.pretrained import load_model, load_tokenizer
from ...modeling.japanese.configuration_elmo import SHARED_SETTINGS, SlangElmoCrfConfig
from ...modeling.japanese.modeling_elmo import SlangElmoModel
from ...modeling.japanese.modeling_elmo_crf import SlangElmoCrfForTokenClassification
from ...modeling.japanese.tokenization_japanese import JapaneseSlangTokenizer
from ...modeling.layers.tables import StoredTable
from ...spans import Row
from .word_lists import phrase_keys


@dataclass
class JapaneseResources:
    """A recipe's `resources`.

    Args:
        elmo: The folder or Hub id of a `SlangElmoModel`. The baselines without ELMo take its vectors only.
        dictionary: For the `dictionary` feature, a gzipped TSV of slang senses with the columns `word`, `reading` and
            `std_sense_any_entry` (1 if the word also has a standard sense, else 0).
    """

    elmo: str
    dictionary: str | None = None

    def build(
        self, config: SlangElmoCrfConfig, train_rows: Sequence[Row], files: SourceFiles, arguments: TrainingArguments
    ) -> tuple[SlangElmoCrfForTokenClassification, JapaneseSlangTokenizer, dict[str, float]]:
        """The model and its tokenizer. There are no scores to report yet."""
        language_model = load_model(SlangElmoModel, resolve(self.elmo))
        tokenizer = load_tokenizer(resolve(self.elmo))
        for name in SHARED_SETTINGS:
            setattr(config, name, getattr(language_model.config, name))
        model = SlangElmoCrfForTokenClassification(config)
        model.encoder.embeddings = language_model.embeddings.requires_grad_(False)
        if model.encoder.bilm is not None:
            model.encoder.bilm = language_model.bilm.requires_grad_(False)
            model.encoder.bilm.dropout.p = 0
        if model.encoder.added.dictionary is not None:
            cast(StoredTable, model.encoder.added.dictionary.counts).fill(self._dictionary_counts(tokenizer))
        return model, tokenizer, {}

    def _dictionary_counts(self, tokenizer: JapaneseSlangTokenizer) -> dict[int, tuple[int, int]]:
        """Each entry as if it had been seen once as slang, and once literally if it has a standard sense."""
        if self.dictionary is None:
            raise ValueError("The dictionary feature needs a file: name it in the recipe's resources.")
        with gzip.open(self.dictionary, "rt", encoding="utf-8", newline="") as lines:
            entries = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
        if not entries or not entries[0].keys() >= {"word", "reading", "std_sense_any_entry"}:
            raise ValueError(f"{self.dictionary} needs rows with the columns word, reading and std_sense_any_entry.")
        standard: dict[str, int] = {}
        for entry in entries:
            has_standard = int(entry["std_sense_any_entry"])
            standard[entry["word"]] = max(has_standard, standard.get(entry["word"], 0))
            # A short reading is also part of many other words.
            if len(entry["reading"]) > 3 and not has_standard:
                standard.setdefault(entry["reading"], 0)
        encoded, flags = tokenizer.featurizer.encode_texts(list(standard)), list(standard.values())
        return {key: (1, flags[index]) for index, key, _ in phrase_keys(encoded, "char_hashes")}
