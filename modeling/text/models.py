"""The steps that join a featurizer, a network and a decoder, for whichever form of the network is at hand."""

from collections.abc import Iterable
from typing import Any, Protocol

import numpy as np

from .bio import BioScheme
from .chain import Chain, Decoding
from .count_table import CountTable
from .decoding import Units
from .encoded_texts import EncodedTexts, Floats
from .featurizer import Featurizer
from .first_look import nothing_found, only, worth_reading
from .terms import NO_MATCHES, Matches
from .windows import Windows


class TaggingModel(Protocol):
    """What every tagger offers: one of ours in torch or in ONNX Runtime, or a transformer."""

    config: Any
    scheme: BioScheme

    @property
    def may_fork(self) -> bool:
        """Whether a large job gains from forked copies of the model, and they can run it."""

    def decode(
        self,
        encoded: EncodedTexts,
        threshold: float | None = None,
        batch_size: int | None = None,
        own: Matches | None = None,
        *,
        thorough: bool = False,
    ) -> Decoding:
        """
        Args:
            threshold: Replaces the config's.
            batch_size: The most windows that the network reads at once.
            own: Where the terms of a user's glossary are.
            thorough: Gives the network's probabilities even for a text that a first look has cleared.
        """


class WindowedModel:
    """One of our models. Each form of its network supplies `score_windows`."""

    config: Any
    featurizer_class: type[Featurizer]

    @property
    def tokens_per_batch(self) -> int:
        return self.featurizer_class.tokens_per_batch

    @property
    def may_fork(self) -> bool:
        return True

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

    def plain(self) -> CountTable | None:
        """The words that its first look knows as plain, if it takes one."""
        raise NotImplementedError

    def decode(
        self,
        encoded: EncodedTexts,
        threshold: float | None = None,
        batch_size: int | None = None,
        own: Matches | None = None,
        *,
        thorough: bool = False,
        scores: Floats | None = None,
    ) -> Decoding:
        """`scores` are the network's, if it has already run."""

        def read(some: EncodedTexts, matches: Matches, scores: Floats | None) -> Decoding:
            if scores is None:
                windows = self.windows(some, batch_size)
                scores = windows.join(self.score_windows(windows))
            units = self.featurizer_class.units(some, self.config)
            least = self.config.threshold if threshold is None else threshold
            return units.decode(self.with_terms(scores, units, matches), self.chain(), self.scheme, least)

        # The plain words may make up a term, so they are of no use without the glossary.
        matches, plain = self.matches(encoded, own), self.terms() and self.plain()
        if plain is None:
            return read(encoded, matches, scores)
        is_read = worth_reading(encoded, matches, plain)
        if (count := np.count_nonzero(is_read)) == len(is_read):
            return read(encoded, matches, scores)
        if thorough:
            found = read(encoded, matches, scores)
            found.tags[~is_read.repeat(encoded.lengths)], found.sentence_scores[~is_read] = self.scheme.outside, 0
            return found
        found = nothing_found(encoded, self.scheme.outside, len(self.scheme.labels))
        if count:
            some, matches, tokens = only(encoded, matches, is_read)
            of_some = read(some, matches, None if scores is None else scores[tokens])
            found.tags[tokens], found.probabilities[tokens], found.sentence_scores[is_read] = of_some
        return found

    def matches(self, encoded: EncodedTexts, own: Matches | None = None) -> Matches:
        """Those of the model's glossary, with a user's `own`."""
        if (terms := self.terms()) is None:
            return NO_MATCHES if own is None else own
        matches = self.featurizer_class.match(encoded.inputs, terms)
        return matches if own is None else matches.under(own)

    def with_terms(self, scores: Floats, units: Units, matches: Matches) -> Floats:
        weights = None if self.terms() is None else self.config.glossary_weights
        return units.with_terms(scores, matches.without_overlaps(), self.scheme, weights)
