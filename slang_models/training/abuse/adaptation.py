"""Teaches the model a user's posts, with labels, spans or both, while it rehearses what it knows."""

import logging
import random
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...data_builders.hinglish_frames import written_rows
from ...inference.moderator import Moderator
from ...inference.pretrained import runner_of
from ...modeling.abuse.featurizer import MARKS
from ...modeling.abuse.harm import THRESHOLD, HarmScheme
from ...modeling.abuse.modeling_abuse import AbuseSpansForSequenceClassification as AbuseModel
from ...modeling.abuse.tokenization_abuse import AbuseTokenizer
from ...modeling.text.bio import IGNORED_LABEL
from ...modeling.text.decoding import softmax
from ...modeling.text.encoded_texts import EncodedTexts
from ...spans import Row
from ..batches import Examples, compact
from .examples import UNKNOWN_TYPE, Post, as_examples, read_post
from .labels import take_labels

logger = logging.getLogger(__name__)
_FEWEST_OWN_EXAMPLES, _REHEARSED, _PROBES = 800, 6000, 1000
# A word may be a post's reason if it tells of the post's label this well, beside the post's most telling word.
_TELLING = 0.6


def adapt_to_posts(
    model: AbuseModel, tokenizer: AbuseTokenizer, rows: Sequence[Row], labels: Sequence[str], seed: int
) -> tuple[Examples, list[Row]]:
    """As `adapt_classifier`. The vocabulary stays as it is, and the model learns new words by their letters."""
    moderator, generator, featurizer = runner_of(model, tokenizer), random.Random(seed), tokenizer.featurizer
    own_texts, old_types = {row["text"] for row in rows}, list(model.config.span_types)
    written = [text for text in dict.fromkeys(row["text"] for row in written_rows()) if text not in own_texts]
    written = generator.sample(written, min(len(written), _PROBES + _REHEARSED))
    probes, rehearsal = moderator.moderate(written[:_PROBES]), featurizer.encode_texts(written[-_REHEARSED:])
    remembered = softmax(moderator.word_scores(rehearsal))

    keeps_labels = take_labels(model, rows, labels, moderator.moderate([row["text"] for row in rows]))
    config = model.config
    if keeps_labels and config.span_types == old_types:
        # A change to the shared layers would move every post's score, where a word's vector moves only its own posts.
        for layer in (model.lstm, model.output, model.terms):
            layer.requires_grad_(False)
    posts = [read_post(row, config.label2id[row["label"]], featurizer, config.span_types) for row in rows]
    background = Counter(word for text in written for word in set(featurizer.spellings(text)))
    posts = _with_possible_reasons(posts, runner_of(model, tokenizer), background)
    posts *= -(-_FEWEST_OWN_EXAMPLES // len(posts))
    examples = as_examples(posts, featurizer, len(config.span_types))
    if not keeps_labels:
        return examples, []
    rehearsal.inputs["word_labels"] = np.pad(remembered, ((0, 0), (0, len(config.span_types) - len(old_types))))
    text_labels = np.array([post.label for post in posts] + [IGNORED_LABEL] * len(rehearsal.lengths))
    return Examples(EncodedTexts.join([examples.encoded, compact(rehearsal)]), text_labels), probes


def _with_possible_reasons(posts: Sequence[Post], moderator: Moderator, background: Counter[str]) -> list[Post]:
    """Where no span accounts for a post's label, leave open the words that may. Training then picks among those.

    They are the words that the model flags, and those that are commoner under that label than elsewhere. In a post with
    spans, the words that the model is sure of are left open too, since people often mark only what is new.
    """
    encoded = moderator.featurizer.encode_spellings(post.words for post in posts)
    harm, label_of = 1 - softmax(moderator.word_scores(encoded))[:, 0], HarmScheme(moderator.model.config).label_of
    uses = Counter((word, post.label) for post in posts for word in set(post.words))
    everywhere = background + Counter(word for post in posts for word in set(post.words))
    opened = []
    for post, start in zip(posts, encoded.starts.tolist(), strict=True):
        is_open = (harm[start + 1 : start + 1 + len(post.words)] >= THRESHOLD) & bool(post.label)
        if post.label > max((label_of[own] for own in post.types if own != UNKNOWN_TYPE), default=0):
            telling = np.array(
                [uses[word, post.label] / (everywhere[word] + 3) * (word not in MARKS) for word in post.words]
            )
            is_open |= telling >= _TELLING * telling.max(initial=0)
        types = [own or UNKNOWN_TYPE * bool(flag) for own, flag in zip(post.types, is_open, strict=True)]
        opened.append(post._replace(types=types))
    return opened
