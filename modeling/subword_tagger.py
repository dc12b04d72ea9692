"""Lets any Hugging Face token classifier stand where one of our taggers does, on texts of any length."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from .layers.crf import IMPOSSIBLE
from .layers.tensors import as_array, as_tensors, without_padding
from .tagger import TaggerOutput, tagger_output
from .text.bio import BioScheme, labels_of
from .text.chain import Chain, Decoding
from .text.decoding import Units
from .text.encoded_texts import EncodedTexts, Floats, Offsets
from .text.limits import checked_text
from .text.seen_text import as_seen, given_offsets
from .text.terms import Matches
from .text.windows import Windows

_LONGEST_WINDOW = 254
# Two letters or digits of a script that puts spaces between its words.
_WITHIN_WORD = re.compile(r"[^\W_\u2e80-\U0003ffff]{2}")


class SubwordFeaturizer:
    """Makes a fast tokenizer a `TextEncoder`. Tokens of white space are dropped."""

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
        return EncodedTexts(
            inputs, np.array(list(map(len, offsets)), np.int64), given_offsets(given, offsets.__getitem__)
        )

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
        self.first_id, self.last_id = tokenizer("")["input_ids"]
        self.pad_id = tokenizer.pad_token_id or 0
        # RoBERTa's positions start at 2, and each window gets two more tokens.
        self.window_size = min(getattr(self.config, "max_position_embeddings", 512) - 4, _LONGEST_WINDOW)

    @property
    def may_fork(self) -> bool:
        """torch spreads a transformer's large products over the cores by itself."""
        return False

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
        mask = attention_mask.bool()
        encoded = without_padding({"input_ids": input_ids, "word_starts": word_starts}, mask)
        units, loss = _words(encoded), None
        scores = self._score_pieces(units)
        if labels is not None:
            loss = cross_entropy(scores, labels[mask][torch.from_numpy(units.pieces)], reduction="sum") / len(labels)
        if loss_only:
            return TaggerOutput(loss=loss)
        return tagger_output(self._decode(scores, units, threshold), mask, self.scheme, loss=loss)

    @torch.no_grad()
    def decode(
        self,
        encoded: EncodedTexts,
        threshold: float | None = None,
        batch_size: int | None = None,
        own: Matches | None = None,
        *,
        thorough: bool = False,
    ) -> Decoding:
        return self._decode(self._score_pieces(units := _words(encoded), batch_size), units, threshold, own)

    def _decode(self, of_pieces: Tensor, units: Units, threshold: float | None, own: Matches | None = None) -> Decoding:
        scores: Floats = np.zeros((units.encoded.lengths.sum(), of_pieces.shape[1]), np.float32)
        scores[units.pieces] = as_array(of_pieces)
        if own is not None:
            scores = units.with_terms(scores, own, self.scheme, None)
        return units.decode(scores, Chain.of_rules(self.scheme), self.scheme, threshold or 0.0)

    def _score_pieces(self, units: Units, batch_size: int | None = None) -> Tensor:
        """(pieces, tags). Each window gets the tokens that start and end a text."""
        ids = units.encoded.inputs["input_ids"]
        # The spare token is what the window of an empty text is cut from.
        pieces = EncodedTexts({"ids": np.append(ids[units.pieces], 0)}, units.encoded.lengths - 2)
        windows = Windows(pieces, size=self.window_size, margin=self.window_size // 8, batch_size=batch_size)
        outputs = []
        for batch in map(windows.cut, windows.batches):
            mask = np.pad(batch["attention_mask"], ((0, 0), (2, 0)), constant_values=True)
            ids = np.where(mask, np.pad(batch["ids"], ((0, 0), (1, 1))), self.pad_id)
            ids[:, 0], ids[np.arange(len(ids)), mask.sum(1) - 1] = self.first_id, self.last_id
            inputs = as_tensors({"input_ids": ids, "attention_mask": mask.astype(np.int64)}, next(self.parameters()))
            outputs.append(self.classifier(**inputs).logits[:, 1:-1])
        scores = windows.join(outputs).float()
        return pad(scores, (0, len(self.scheme.labels) - scores.shape[-1]), value=IMPOSSIBLE)


def _words(encoded: EncodedTexts) -> Units:
    is_piece = np.ones(encoded.lengths.sum(), bool)
    is_piece[encoded.starts] = is_piece[encoded.starts + encoded.lengths - 1] = False
    return Units(encoded, is_piece, encoded.inputs["word_starts"].astype(bool))
