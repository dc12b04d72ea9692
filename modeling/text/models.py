"""The steps that join a featurizer, a network and a decoder, for whichever form of the network is at hand."""

from collections.abc import Iterable
from typing import Any, Protocol

from .bio import BioScheme
from .chain import Chain, Decoding
from .count_table import CountTable
from .decoding import Units
from .encoded_texts import TOKENS_PER_BATCH, EncodedTexts, Floats
from .featurizer import Featurizer
from .terms import Matches
from .windows import Windows


class TaggingModel(Protocol):
    """What every tagger offers: one of ours in torch or in ONNX Runtime, or a transformer."""

    config: Any
    scheme: BioScheme

    def decode(
        self,
        encoded: EncodedTexts,
        threshold: float | None = None,
        batch_size: int | None = None,
        own: Matches | None = None,
    ) -> Decoding:
        """
        Args:
            threshold: Replaces the config's.
            batch_size: The most windows that the network reads at once.
            own: Where the terms of a user's glossary are.
        """


class WindowedModel:
    """One of our models. Each form of its network supplies `score_windows`."""

    config: Any
    featurizer_class: type[Featurizer]
    tokens_per_batch = TOKENS_PER_BATCH

    def windows(self, encoded: EncodedTexts, batch_size: int | None = None) -> Windows:
        size, margin = self.config.window_size, self.featurizer_class.window_margin(self.config)
        return Windows(encoded, size=size, margin=margin, batch_size=batch_size, tokens_per_batch=self.tokens_per_batch)

    def score_windows(self, windows: Windows) -> Iterable[Floats]:
        """The network's output for each batch of the windows."""
        raise NotImplementedError


class WindowedTagger(WindowedModel):
    scheme: BioScheme

    def chain(self) -> Chain:
        raise NotImplementedError

    def terms(self) -> CountTable | None:
        """The table of the model's glossary, if it has one."""
        raise NotImplementedError

    def decode(
        self,
        encoded: EncodedTexts,
        threshold: float | None = None,
        batch_size: int | None = None,
        own: Matches | None = None,
    ) -> Decoding:
        windows = self.windows(encoded, batch_size)
        return self.decode_scores(windows.join(self.score_windows(windows)), encoded, threshold, own)

    def decode_scores(
        self, scores: Floats, encoded: EncodedTexts, threshold: float | None, own: Matches | None = None
    ) -> Decoding:
        units = self.featurizer_class.units(encoded, self.config)
        threshold = self.config.threshold if threshold is None else threshold
        return units.decode(self.with_terms(scores, units, own), self.chain(), self.scheme, threshold)

    def with_terms(self, scores: Floats, units: Units, own: Matches | None = None) -> Floats:
        if (terms := self.terms()) is None:
            return scores if own is None else units.with_terms(scores, own.without_overlaps(), self.scheme, None)
        matches = self.featurizer_class.match(units.encoded.inputs, terms)
        matches = matches if own is None else matches.under(own)
        return units.with_terms(scores, matches.without_overlaps(), self.scheme, self.config.glossary_weights)
