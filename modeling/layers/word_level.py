"""A CRF over words, for a model whose inputs, labels and outputs are pieces of words."""

import torch
from torch import Tensor

from .alignment import Alignment
from .bio import IGNORED_LABEL, BioScheme
from .crf import IMPOSSIBLE, Decoding


def labels_of_words(labels: Tensor, alignment: Alignment, scheme: BioScheme) -> Tensor:
    """Widen spans to whole words: a word takes the last `B-` among its pieces, or else its first label."""
    begins = torch.tensor(
        [scheme.first_tags[tag] == tag != scheme.outside for tag in range(len(scheme.labels))], device=labels.device
    )
    positions = torch.arange(1, labels.shape[1] + 1, device=labels.device)
    last_begin = alignment.largest(positions * begins[labels.clamp(min=0)] * (labels != IGNORED_LABEL))
    return torch.where(last_begin > 0, labels.gather(1, (last_begin - 1).clamp(min=0)), alignment.first(labels))


def decoding_of_pieces(words: Decoding, alignment: Alignment, scheme: BioScheme) -> Decoding:
    """A word's first piece has its tag. The others continue it, so `B-` becomes `I-` for them."""
    continued = words.tags.new_tensor(scheme.later_tags)
    merge = torch.where(continued[:, None] == torch.arange(len(continued), device=continued.device), 0, IMPOSSIBLE)
    tags = alignment.spread(words.tags)
    log_marginals = torch.where(
        alignment.starts[..., None],
        alignment.spread(words.log_marginals),
        alignment.spread((words.log_marginals[..., None] + merge).logsumexp(-2)),
    )
    return Decoding(torch.where(alignment.starts, tags, continued[tags]), log_marginals, words.log_no_span)
