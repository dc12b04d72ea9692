"""Teaches a trained Hinglish classifier a user's rows, while it rehearses what it knows."""

import random
from collections import Counter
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
from .growth import grow_embedding, mix_outputs, with_words

ADAPTATION_DEFAULTS = {"num_train_epochs": 4, "learning_rate": 2e-3, "warmup_steps": 20}
_FEWEST_OWN_EXAMPLES = 600
_REHEARSED = 3000
# The vocabulary is published, and a rarer word could be someone's name.
_FEWEST_ROWS_WITH_A_WORD = 5


def adapt_classifier(
    model: Classifier, tokenizer: HinglishTokenizer, rows: Sequence[Row], labels: Sequence[str], seed: int
) -> tuple[HinglishTokenizer, Examples]:
    """Grow the model for `rows`, and give its new tokenizer and the examples to train it on.

    Args:
        rows: Each with a `label` that is a name.
        labels: The names in all the user's splits. If one is new and there are several, they replace the model's.
    """
    classifier = AbuseClassificationPipeline(model=model, tokenizer=tokenizer, device="cpu")
    old, texts = model.config.labels, [row["text"] for row in rows]
    rehearsal = _rehearsal_texts(tokenizer, random.Random(seed))
    remembered = classifier.probabilities(rehearsal)
    if not set(labels) <= set(old):
        _replace_labels(model, [*old, *labels] if len(labels) == 1 else labels, rows, classifier.probabilities(texts))
    new = model.config.labels

    uses = Counter(form for forms in tokenizer.forms(list(dict.fromkeys(texts))) for form in dict.fromkeys(forms))
    tokenizer = with_words(tokenizer, (form for form, count in uses.items() if count >= _FEWEST_ROWS_WITH_A_WORD))
    model.config.vocab_size = len(tokenizer)
    grow_embedding(model.words, len(tokenizer))

    repeats = -(-_FEWEST_OWN_EXAMPLES // len(rows))
    texts, targets = texts * repeats, np.eye(len(new))[[new.index(row["label"]) for row in rows] * repeats]
    if set(old) <= set(new):
        texts, targets = texts + rehearsal, np.concatenate([targets, remembered @ np.equal.outer(old, new)])
    return tokenizer, Examples(encode_posts(texts, tokenizer), targets.astype(np.float32))


def _rehearsal_texts(tokenizer: HinglishTokenizer, generator: random.Random) -> list[str]:
    """Our written sentences are mostly benign, so some get an insult, or random words, from the model's vocabulary."""
    written = [row["text"] for row in fill_frames(read_written("hi"))]
    common = tokenizer.convert_ids_to_tokens(list(range(3, min(len(tokenizer), 5000))))
    insults = tokenizer.init_kwargs.get("maskable") or common

    def vary(text: str) -> str:
        words, kind = text.split(), generator.randrange(4)
        for word in [generator.choice(insults)] if kind == 0 else generator.choices(common, k=8) if kind == 1 else []:
            words.insert(generator.randint(0, len(words)), word)
        return " ".join(words)

    return [vary(text) for text in generator.sample(written, min(_REHEARSED, len(written)))]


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
