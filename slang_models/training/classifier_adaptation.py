"""Teaches a trained Hinglish classifier a user's rows, while it rehearses what it knows."""

import logging
import random
from collections.abc import Sequence
from typing import cast

import numpy as np
import torch

from ..data_builders.hinglish_frames import fill_frames
from ..data_builders.own_labels import read_written
from ..modeling.configuration import set_labels
from ..modeling.hinglish.modeling_lstm import HinglishLstmForSequenceClassification as Classifier
from ..modeling.hinglish.tokenization_hinglish import HinglishTokenizer
from ..moderation import AbuseClassificationPipeline
from ..spans import Row
from .batches import Examples
from .classifier import encode_posts
from .growth import mix_outputs

logger = logging.getLogger(__name__)
ADAPTATION_DEFAULTS = {"num_train_epochs": 4, "learning_rate": 2e-3, "warmup_steps": 20}
_FEWEST_OWN_EXAMPLES = 600
_REHEARSED, _PROBES = 3000, 1000


def adapt_classifier(
    model: Classifier, tokenizer: HinglishTokenizer, rows: Sequence[Row], labels: Sequence[str], seed: int
) -> tuple[Examples, list[Row]]:
    """Give the model the labels of `rows`. Its vocabulary stays as it is, and it learns new words by their letters.

    Args:
        rows: Each with a `label` that is a name.
        labels: The names in all the user's splits. New ones join the model's, or replace them if they are several and
            at most one of the model's is among them.

    Returns:
        The examples to train on, and sentences that are not rehearsed, with the labels that the model gives them now.
        If its labels are replaced there are none of those.
    """
    classifier = AbuseClassificationPipeline(model=model, tokenizer=tokenizer, device="cpu")
    old, texts = model.config.labels, [row["text"] for row in rows]
    written = _rehearsal_texts(tokenizer, random.Random(seed))
    remembered = classifier.probabilities(written)
    if not set(labels) <= set(old):
        joins = len(labels) == 1 or len(set(labels) & set(old)) > 1
        _replace_labels(model, [*old, *labels] if joins else labels, rows, classifier.probabilities(texts))
    new = model.config.labels

    repeats = -(-_FEWEST_OWN_EXAMPLES // len(rows))
    texts, targets = texts * repeats, np.eye(len(new))[[new.index(row["label"]) for row in rows] * repeats]
    probes: list[Row] = []
    if set(old) <= set(new):
        probes = [{"text": written[at], "label": old[remembered[at].argmax()]} for at in range(_PROBES)]
        texts += written[_PROBES:]
        targets = np.concatenate([targets, remembered[_PROBES:] @ np.equal.outer(old, new)])
    else:
        logger.warning("The labels %s replace the model's, so none of its behaviour is kept.", ", ".join(new))
    return Examples(encode_posts(texts, tokenizer), targets.astype(np.float32)), probes


def _rehearsal_texts(tokenizer: HinglishTokenizer, generator: random.Random) -> list[str]:
    """Our written sentences are mostly benign, so some get an insult, or random words, from the model's vocabulary."""
    written = list(dict.fromkeys(row["text"] for row in fill_frames(read_written("hi"))))
    common = tokenizer.convert_ids_to_tokens(list(range(3, min(len(tokenizer), 5000))))
    insults = tokenizer.init_kwargs.get("maskable") or common

    def vary(text: str) -> str:
        words, kind = text.split(), generator.randrange(4)
        for word in [generator.choice(insults)] if kind == 0 else generator.choices(common, k=8) if kind == 1 else []:
            words.insert(generator.randint(0, len(words)), word)
        return " ".join(words)

    return [vary(text) for text in generator.sample(written, min(_PROBES + _REHEARSED, len(written)))]


def _replace_labels(model: Classifier, labels: Sequence[str], rows: Sequence[Row], probabilities: np.ndarray) -> None:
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
