"""Lets any Hugging Face token classifier stand where one of our taggers does, on texts of any length."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from .configuration import labels_of
from .layers.alignment import Alignment
from .layers.bio import IGNORED_LABEL, BioScheme
from .layers.crf import IMPOSSIBLE, ConditionalRandomField
from .layers.windows import Windows
from .layers.word_level import decoding_of_pieces
from .tagger import TOKENS_PER_PASS, Screening, TaggerOutput, tagger_output
from .text.encoded_texts import EncodedTexts, Offsets
from .text.seen_text import GivenOffsets, as_seen
from .tokenization import checked_text

_LONGEST_WINDOW = 254
# Two letters or digits of a script that puts spaces between its words.
_WITHIN_WORD = re.compile(r"[^\W_\u2e80-\U0003ffff]{2}")


class SubwordTokenizer:
    """Gives a fast tokenizer the `encode_texts` of ours. Tokens of white space are dropped."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        if not tokenizer.is_fast or len(tokenizer("")["input_ids"]) != 2:
            raise ValueError(
                "A transformer must be an encoder, such as RoBERTa, with a fast tokenizer that adds one token at "
                "each end of a text."
            )
        self.tokenizer = tokenizer

    def encode_texts(self, texts: Sequence[str]) -> EncodedTexts:
        given, texts = texts, [as_seen(checked_text(text)) for text in texts]
        encodings = self.tokenizer(texts, split_special_tokens=True, truncation=False, verbose=False).encodings
        ids, word_starts, offsets = [], [], []
        for text, encoding in zip(texts, encodings, strict=True):
            first, *inner, last = encoding.ids
            kept = [
                (token, end - len(stripped), end - len(stripped) + len(stripped.rstrip()))
                for token, (start, end) in zip(inner, encoding.offsets[1:-1], strict=True)
                if (stripped := text[start:end].lstrip())
            ]
            ids += [first, *(token for token, _, _ in kept), last]
            offsets.append([(0, 0), *((start, end) for _, start, end in kept), (0, 0)])
            word_starts += _word_starts(text, offsets[-1])
        inputs = {"input_ids": np.array(ids, np.int64), "word_starts": np.array(word_starts, bool)}
        return EncodedTexts(inputs, np.array(list(map(len, offsets)), np.int64), GivenOffsets(given, offsets))

    def word_offsets(self, texts: Sequence[str]) -> list[Offsets]:
        encoded = self.encode_texts(texts)
        words: list[Offsets] = [[] for _ in texts]
        pieces = ((row, piece) for row, offsets in enumerate(encoded.offsets) for piece in offsets)
        for (row, (start, end)), starts_word in zip(pieces, encoded.inputs["word_starts"], strict=True):
            words[row].append((start if starts_word else words[row].pop()[0], end))
        return words


def _word_starts(text: str, offsets: Offsets) -> list[bool]:
    """A piece continues a word if it shares a character with the piece before, or if letters meet between them."""
    ends = chain([0], (end for _, end in offsets))
    return [
        start == end
        or not (start < previous_end or (start == previous_end > 0 and _WITHIN_WORD.match(text, start - 1)))
        for (start, end), previous_end in zip(offsets, ends, strict=False)
    ]


class SubwordTagger(nn.Module):
    """Reads a long text in overlapping windows, and gives the best legal tags of whole words.

    Every piece of a word is trained, so that the stock pipeline's `simple` strategy groups them too.
    """

    def __init__(self, classifier: PreTrainedModel, tokenizer: PreTrainedTokenizerBase) -> None:
        super().__init__()
        self.classifier, self.config = classifier, classifier.config
        # The later pieces of a word need an `I-` tag, though the classifier may have none to give.
        labels = labels_of(self.config)
        self.scheme = BioScheme(list(dict.fromkeys([*labels, *(f"I-{label[2:]}" for label in labels if label != "O")])))
        # With its scores left at zero, the CRF only rules out illegal sequences.
        self.rules = ConditionalRandomField(self.scheme).requires_grad_(False).to(classifier.device)
        self.first_id, self.last_id = tokenizer("")["input_ids"]
        self.pad_id = tokenizer.pad_token_id or 0
        # RoBERTa's positions start at 2, and each window gets two more tokens.
        self.window_size = min(getattr(self.config, "max_position_embeddings", 512) - 4, _LONGEST_WINDOW)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_starts: Tensor,
        labels: Tensor | None = None,
        threshold: float | None = None,
        loss_only: bool = False,
    ) -> TaggerOutput:
        """As for our taggers, but the inputs must be padded on the right."""
        pieces = pad(attention_mask.bool()[:, 2:], (1, 1))
        scores = self._score_pieces(input_ids, pieces).float()
        scores = pad(scores, (0, len(self.scheme.labels) - scores.shape[-1]), value=IMPOSSIBLE)
        loss = None
        if labels is not None:
            known = labels.masked_fill(~pieces, IGNORED_LABEL)
            loss = cross_entropy(scores.transpose(1, 2), known, reduction="sum") / len(labels)
        if loss_only:
            return TaggerOutput(loss=loss)
        alignment = Alignment(word_starts.bool(), pieces)
        of_words = self.rules.decode(alignment.first(scores), alignment.word_mask)
        decoding = decoding_of_pieces(of_words, alignment, self.scheme)
        return tagger_output(decoding, pieces, self.scheme, threshold or 0.0, loss=loss)

    def screen(self, inputs: dict[str, Tensor], threshold: float | None, *, with_scores: bool) -> Screening:
        """Decoding costs nothing beside the transformer, so no row is skipped."""
        output = self(**inputs, threshold=threshold)
        return Screening(list(range(len(output.logits))), output.logits, output.sentence_scores)

    def _score_pieces(self, input_ids: Tensor, pieces: Tensor) -> Tensor:
        windows = Windows(pieces, size=self.window_size, margin=self.window_size // 8)
        mask = pad(windows.mask, (2, 0), value=True)
        ids = pad(windows.cut(input_ids), (1, 1)).masked_fill(~mask, self.pad_id)
        ids[:, 0] = self.first_id
        ids.scatter_(1, mask.sum(1, keepdim=True) - 1, self.last_id)
        step = max(TOKENS_PER_PASS // ids.shape[1], 1)
        scores = [
            self.classifier(input_ids=some, attention_mask=some_mask.long()).logits
            for some, some_mask in zip(ids.split(step), mask.split(step), strict=True)
        ]
        return windows.join(torch.cat(scores)[:, 1:-1])
