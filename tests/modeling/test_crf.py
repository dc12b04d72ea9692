from itertools import pairwise, product
from unittest.mock import patch

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from slang_models.modeling.layers.crf import ConditionalRandomField
from slang_models.modeling.text import sweep
from slang_models.modeling.text.bio import BioScheme, bio_labels

OUTSIDE, BEGIN, INSIDE = range(3)


def make_crf(types=("X",), seed=0):
    torch.manual_seed(seed)
    crf = ConditionalRandomField(BioScheme(bio_labels(types)))
    for parameter in crf.parameters():
        torch.nn.init.normal_(parameter)
    return crf


def is_legal(labels):
    return all(not now.startswith("I-") or before[2:] == now[2:] for before, now in pairwise(["O", *labels]))


def list_paths(crf, emissions):
    """The log-probability of every legal path, by equations 5 and 6."""
    length, num_tags = emissions.shape
    paths = [
        path for path in product(range(num_tags), repeat=length) if is_legal([crf.scheme.labels[tag] for tag in path])
    ]
    tags = torch.tensor(paths)
    scores = (
        crf.start_scores[tags[:, 0]]
        + emissions[torch.arange(length), tags].sum(1)
        + crf.transitions[tags[:, :-1], tags[:, 1:]].sum(1)
        + crf.end_scores[tags[:, -1]]
    )
    return tags, scores.log_softmax(0)


def decode(crf, emissions, mask):
    return crf.chain().decode(emissions[mask].numpy(), mask.sum(1).numpy())


def assert_equals_listing(crf, emissions, mask):
    decoded, ends = decode(crf, emissions, mask), mask.sum(1).cumsum(0)
    for row, real in enumerate(mask):
        paths, log_probabilities = list_paths(crf, emissions[row, real])
        one_hot = torch.nn.functional.one_hot(paths, emissions.shape[-1])
        marginals = (one_hot * log_probabilities.exp()[:, None, None]).sum(0)
        tokens = slice(ends[row] - real.sum(), ends[row])
        assert decoded.tags[tokens].tolist() == paths[log_probabilities.argmax()].tolist()
        assert decoded.probabilities[tokens] == pytest.approx(marginals.detach().numpy(), abs=1e-5)
        assert decoded.sentence_scores[row] == pytest.approx(1 - log_probabilities[0].exp().item(), abs=1e-5)

        chosen = int(torch.randint(len(paths), ()))
        labels = torch.full(mask.shape, -100)
        labels[row, real] = paths[chosen]
        loss = crf.negative_log_likelihood(emissions, labels, mask)[row]
        torch.testing.assert_close(loss, -log_probabilities[chosen], atol=1e-4, rtol=0)


def test_four_tokens_and_three_tags_equal_the_81_paths():
    assert_equals_listing(make_crf(), torch.randn(1, 4, 3), torch.ones(1, 4, dtype=torch.bool))


@given(
    seed=st.integers(0, 2**16),
    masks=st.lists(
        st.lists(st.booleans(), min_size=9, max_size=9).filter(lambda m: 0 < sum(m) < 6), min_size=1, max_size=10
    ),
    types=st.sampled_from([("X",), ("X", "Y")]),
)
def test_any_mask_equals_listing_the_paths(seed, masks, types):
    crf = make_crf(types, seed)
    assert_equals_listing(crf, 2 * torch.randn(len(masks), 9, 1 + 2 * len(types)), torch.tensor(masks))


def test_gradients_equal_those_of_the_listing():
    crf = make_crf()
    emissions = torch.randn(1, 7, 3, requires_grad=True)
    paths, log_probabilities = list_paths(crf, emissions[0])
    loss = crf.negative_log_likelihood(emissions, paths[[40]], torch.ones(1, 7, dtype=torch.bool)).sum()
    inputs = [emissions, *crf.parameters()]
    expected = torch.autograd.grad(-log_probabilities[40], inputs)
    torch.testing.assert_close(torch.autograd.grad(loss, inputs), expected, atol=1e-5, rtol=0)


@given(seed=st.integers(0, 2**16), real=st.lists(st.booleans(), min_size=7, max_size=7).filter(any))
def test_gradients_pass_over_masked_positions(seed, real):
    crf, mask = make_crf(seed=seed), torch.tensor([real])
    emissions, labels = torch.randn(1, 7, 3, requires_grad=True), torch.full((1, 7), -100)
    paths, log_probabilities = list_paths(crf, emissions[mask])
    labels[mask] = paths[chosen := seed % len(paths)]
    inputs = [emissions, *crf.parameters()]
    found = torch.autograd.grad(crf.negative_log_likelihood(emissions, labels, mask).sum(), inputs)
    torch.testing.assert_close(found, torch.autograd.grad(-log_probabilities[chosen], inputs), atol=1e-5, rtol=0)


def test_unknown_labels_sum_over_every_tag():
    crf = make_crf()
    emissions = torch.randn(1, 4, 3)
    paths, log_probabilities = list_paths(crf, emissions[0])
    agreeing = (paths[:, 1] == BEGIN) & (paths[:, 2] == INSIDE)
    loss = crf.negative_log_likelihood(
        emissions, torch.tensor([[-100, 1, 2, -100]]), torch.ones(1, 4, dtype=torch.bool)
    )
    torch.testing.assert_close(loss[0], -log_probabilities[agreeing].logsumexp(0))


@pytest.mark.parametrize("labels", [[INSIDE, OUTSIDE], [OUTSIDE, INSIDE], [OUTSIDE, 9]])
def test_illegal_labels_are_refused(labels):
    with pytest.raises(ValueError, match="not a legal sequence"):
        make_crf().negative_log_likelihood(
            torch.randn(1, 2, 3), torch.tensor([labels]), torch.ones(1, 2, dtype=torch.bool)
        )


def test_a_row_with_no_tokens_has_no_loss():
    crf, emissions, mask = make_crf(), torch.randn(1, 3, 3), torch.zeros(1, 3, dtype=torch.bool)
    assert crf.negative_log_likelihood(emissions, torch.full((1, 3), -100), mask).item() == 0


@given(seed=st.integers(0, 2**16), lengths=st.lists(st.integers(1, 70), min_size=1, max_size=4))
def test_sweeping_pieces_side_by_side_equals_going_token_by_token(seed, lengths):
    crf = make_crf(("X", "Y"), seed)
    emissions, mask = 3 * torch.randn(len(lengths), 70, 5), torch.arange(70) < torch.tensor(lengths)[:, None]
    whole = decode(crf, emissions, mask)
    with patch.object(sweep, "_LONGEST_LOOP", 3):
        in_pieces = decode(crf, emissions, mask)
    for found, expected in zip(in_pieces, whole, strict=True):
        assert found == pytest.approx(expected)


def test_the_end_of_a_long_chain_is_as_exact_as_a_short_one():
    crf = make_crf()
    emissions, mask = 5 * torch.randn(1, 200_000, 3), torch.ones(1, 200_000, dtype=torch.bool)
    whole, tail = decode(crf, emissions, mask), decode(crf, emissions[:, -200:], mask[:, -200:])
    assert whole.tags[-100:].tolist() == tail.tags[-100:].tolist()
    assert whole.probabilities[-100:] == pytest.approx(tail.probabilities[-100:])


@pytest.mark.parametrize("scale", [0, 1e4])
@pytest.mark.parametrize("length", [33, 999])
def test_ties_and_huge_scores_give_a_legal_path(scale, length):
    crf = ConditionalRandomField(BioScheme(["I-X", "I-Y", "B-Y", "B-X", "O"]))
    emissions = scale * torch.randn(1, length, 5, generator=torch.Generator().manual_seed(0))
    decoded = decode(crf, emissions, torch.ones(1, length, dtype=torch.bool))
    assert is_legal([crf.scheme.labels[tag] for tag in decoded.tags])
    assert decoded.probabilities.sum(1) == pytest.approx(1)
    assert 0 <= decoded.sentence_scores[0] <= 1
