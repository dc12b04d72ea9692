"""Teaches a trained Hinglish classifier a user's rows, while it rehearses what it knows."""

import logging
import random
from collections.abc import Sequence
from itertools import accumulate
from typing import cast

import numpy as np
import torch

from ...data_builders.hinglish_frames import written_rows
from ...inference.classifier import Classifier
from ...inference.pretrained import runner_of
from ...modeling.configuration import set_labels
from ...modeling.hinglish.modeling_lstm import HinglishLstmForSequenceClassification as HinglishLstm
from ...modeling.hinglish.tokenization_hinglish import HinglishTokenizer
from ...modeling.layers.growth import mix_outputs
from ...modeling.text.featurizer import SPECIAL_TOKENS
from ...spans import Row
from ..batches import Examples
from .fitting import encode_posts

logger = logging.getLogger(__name__)
_FEWEST_OWN_EXAMPLES = 600
_WRITTEN, _RUNS, _RUNS_TRIED, _PROBES = 1500, 6000, 24_000, 1000


def keeps_labels(old: Sequence[str], given: Sequence[str]) -> bool:
    """New labels join the model's, or replace them if they are several and at most one of the model's is among them."""
    return len(given) == 1 or len(set(given) & set(old)) > 1


def adapt_classifier(
    model: HinglishLstm, tokenizer: HinglishTokenizer, rows: Sequence[Row], labels: Sequence[str], seed: int
) -> tuple[Examples, list[Row]]:
    """Give the model the labels of `rows`. Its vocabulary stays as it is, and it learns new words by their letters.

    Args:
        rows: Each with a `label` that is a name.
        labels: The names in all the user's splits.

    Returns:
        The examples to train on, and sentences that are not rehearsed, with the labels that the model gives them now.
        If its labels are replaced there are none of those.
    """
    classifier = runner_of(model, tokenizer)
    old, texts = model.config.labels, [row["text"] for row in rows]
    is_known = set(labels) <= set(old)
    keeps = keeps_labels(old, labels)
    if keeps:
        rehearsal = _rehearsal_texts(classifier, tokenizer.tokens()[len(SPECIAL_TOKENS) :], random.Random(seed))
        remembered = classifier.probabilities(rehearsal)
    if is_known:
        # A change to the shared layers would move every post's score, where a word's vector moves only its own posts.
        model.lstm.requires_grad_(False)
        model.dense.requires_grad_(False)
    else:
        _replace_labels(model, [*old, *labels] if keeps else labels, rows, classifier.probabilities(texts))
    new = model.config.labels

    repeats = -(-_FEWEST_OWN_EXAMPLES // len(rows))
    texts, targets = texts * repeats, np.eye(len(new))[[new.index(row["label"]) for row in rows] * repeats]
    probes: list[Row] = []
    if keeps:
        probes = [{"text": rehearsal[at], "label": old[remembered[at].argmax()]} for at in range(_PROBES)]
        texts += rehearsal[_PROBES:]
        targets = np.concatenate([targets, remembered[_PROBES:] @ np.equal.outer(old, new)])
    else:
        logger.warning("The labels %s replace the model's, so none of its behaviour is kept.", ", ".join(new))
    return Examples(encode_posts(texts, tokenizer), targets.astype(np.float32)), probes


def _rehearsal_texts(classifier: Classifier, words: list[str], generator: random.Random) -> list[str]:
    """Our written sentences have few of the vocabulary's words, so they are joined by runs of those.

    The words come about as often as in real posts, and the runs are picked to give each label an equal share.
    """
    written = list(dict.fromkeys(row["text"] for row in written_rows()))
    zipf = list(accumulate(1 / (rank + 10) for rank in range(len(words))))
    runs = [
        " ".join(generator.choices(words, cum_weights=zipf, k=generator.randint(3, 30))) for _ in range(_RUNS_TRIED)
    ]
    labels = classifier.probabilities(runs).argmax(1)
    each = _RUNS // len(classifier.labels)
    texts = [runs[at] for label in np.unique(labels) for at in np.flatnonzero(labels == label)[:each]]
    texts += generator.sample(written, min(_WRITTEN, len(written)))
    return generator.sample(texts, len(texts))


def _replace_labels(model: HinglishLstm, labels: Sequence[str], rows: Sequence[Row], probabilities: np.ndarray) -> None:
    """A new label starts as what the model now says of its rows. The most benign comes first, as the model expects."""
    old = model.config.labels
    blends = {
        label: np.eye(len(old))[old.index(label)]
        if label in old
        else (probabilities[[row["label"] == label for row in rows]].sum(0) + 1 / len(old))
        / (sum(row["label"] == label for row in rows) + 1)
        for label in labels
    }
    ordered = sorted(blends, key=lambda label: (-blends[label][0], (*old, label).index(label)))
    mixture = torch.tensor(np.stack([blends[label] for label in ordered]), dtype=torch.float32)
    mix_outputs(cast(torch.nn.Linear, model.dense[-1]), mixture, torch.tensor([label not in old for label in ordered]))
    set_labels(model.config, ordered)
