"""Finds the harmful words of posts, and labels each post by them."""

from collections.abc import Collection, Iterable
from itertools import groupby
from operator import itemgetter
from typing import Any, cast

import numpy as np

from ..glossary.abuse import bundled_abuse_terms
from ..glossary.entries import OwnGlossary
from ..modeling.abuse.featurizer import AbuseFeaturizer
from ..modeling.abuse.harm import THRESHOLD, UNREADABLE, HarmScheme, find_harm
from ..modeling.abuse.second_look import with_second_looks
from ..modeling.text.decoding import softmax
from ..modeling.text.encoded_texts import EncodedTexts, Floats
from ..modeling.text.models import WindowedModel
from ..reports.plain_text import masked
from .batching import answer_in_kind
from .classifier import Classifier, ModerationOptions
from .controls import Allowed, Banned, checked_types
from .results import FoundSpan, Moderation, moderations


def classifier_of(featurizer: Any, model: WindowedModel, **options: Any) -> Classifier:
    return (Moderator if isinstance(featurizer, AbuseFeaturizer) else Classifier)(featurizer, model, **options)


class Moderator(Classifier):
    featurizer: AbuseFeaturizer

    def __init__(self, featurizer: AbuseFeaturizer, model: WindowedModel, **options: Any) -> None:
        self.scheme = HarmScheme(model.config)
        super().__init__(featurizer, model, **options)

    def checked_options(self, **options: Any) -> ModerationOptions:
        return self._word_options(**options)

    def _word_options(
        self,
        glossary: OwnGlossary | Banned | None = None,
        ignore: Iterable[str] | Allowed | None = None,
        kinds: Collection[str] | None = None,
        meanings: bool | None = None,
        **others: Any,
    ) -> ModerationOptions:
        options = self._post_options(**others)
        if glossary is not None:
            featurizer, types = self.featurizer, self.scheme.types
            options["glossary"] = glossary if isinstance(glossary, Banned) else Banned(glossary, featurizer, types)
        if ignore is not None:
            options["ignore"] = ignore if isinstance(ignore, Allowed) else Allowed(ignore, self.featurizer)
        if kinds is not None:
            checked_types(kinds, self.scheme.types)
            options["kinds"] = list(kinds)
        if meanings is not None or glossary is not None:
            options["meanings"] = meanings is not False
        return options

    def mask(self, inputs: str | Iterable[str], **options: Any) -> Any:
        """The texts, with an asterisk for each character of a span but its white space."""
        chosen = self.options_with(options)
        return answer_in_kind(
            inputs, lambda texts: list(map(masked, self.moderate_chunk(texts, chosen))), self.may_fork
        )

    def scored_labels(self) -> list[str]:
        return [*self.labels, UNREADABLE]

    def word_scores(self, encoded: EncodedTexts, batch_size: int | None = None) -> Floats:
        """(tokens, 1 + types), the logits of no harm and of each type."""
        windows = self.model.windows(encoded, batch_size)
        return with_second_looks(windows.join(self.model.score_windows(windows)), encoded, self.model)

    def moderate_chunk(self, texts: list[str], options: ModerationOptions) -> list[Moderation]:
        encoded, threshold = self.featurizer.encode_texts(texts), options.get("threshold", THRESHOLD)
        scores, allowed = self.word_scores(encoded, options.get("batch_size")), None
        if "glossary" in options:
            options["glossary"].raise_scores(scores, encoded)
        words = softmax(scores)
        if "kinds" in options:
            words *= checked_types(options["kinds"], self.scheme.types)[words[:, 1:].argmax(1) + 1, None]
            words[:, 0] = 1 - words[:, 1:].sum(1)
        if "ignore" in options:
            words[allowed := options["ignore"].find(texts, encoded)] = np.eye(words.shape[1])[0]

        verdicts = self.scheme.judge(words, encoded, threshold, allowed)
        results = moderations(texts, [*self.labels, UNREADABLE], verdicts.labels, verdicts.scores, verdicts.harm)
        for row in (verdicts.labels == len(self.labels)).nonzero()[0]:
            results[row].update({"scores": dict.fromkeys(self.labels, 0.0) | {UNREADABLE: 1.0}, "harm": THRESHOLD})
        if verdicts.labels.any():
            self._add_spans(results, words, encoded, options)
        return results

    def _add_spans(
        self, results: list[Moderation], words: Floats, encoded: EncodedTexts, options: ModerationOptions
    ) -> None:
        found = find_harm(words, options.get("threshold", THRESHOLD))
        rows = encoded.starts.searchsorted(found.first, "right") - 1
        columns = (rows, found.first - encoded.starts[rows], found.last - encoded.starts[rows], *found[2:])
        for row, own in groupby(zip(*(column.tolist() for column in columns), strict=True), key=itemgetter(0)):
            text, tokens = results[row]["text"], encoded.offsets[row]
            for _, first, last, place, score in own:
                start, end, name = tokens[first][0], tokens[last][1], self.scheme.types[place - 1]
                span = {"word": text[start:end], "start": start, "end": end, "type": name, "score": score}
                results[row]["spans"].append(cast(FoundSpan, span))
                if options.get("meanings"):
                    span |= self._explain(text[start:end], options.get("glossary")) | {"kind": name}

    def _explain(self, words: str, banned: Banned | None) -> dict[str, str | None]:
        sense = (banned and banned.terms.sense(words)) or bundled_abuse_terms(self.featurizer).sense(words)
        return {"meaning": sense.meaning or None, "term": sense.term} if sense else {"meaning": None, "term": None}
