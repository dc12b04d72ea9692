"""What a moderator needs to know of a classifier: its errors on several sources, its biases, and what fools it."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..data_builders.files import SourceFiles
from ..data_builders.hinglish import content_of
from ..data_builders.own_labels import read_jsonl
from ..data_builders.sources.abuse import ABUSE_READERS
from ..data_builders.sources.hatecheck import read_hatecheck
from ..data_builders.sources.hinglish_lexicons import read_dakshina
from ..inference.results import Moderation
from ..modeling.hinglish.configuration_lstm import LABELS
from ..spans import Corpus, Row
from .moderation import area_under_curve, score_posts, share
from .respelling import Respeller

Moderate = Callable[[list[str]], Sequence[Moderation]]
_INSULTS = (
    *("tu chutiya hai", "chup kar harami", "kitna kamina insaan hai tu", "abe madarchod", "tum ek number ke gadhe ho"),
    *("saale kutte nikal", "bhosdike sun", "तू बहुत बड़ा हरामखोर है", "you are an idiot", "bewakoof hai kya tu"),
)
_DILUTIONS, _JOINED_TEXTS, _JOINED_SENTENCES = 50, 200, 100
# By the start of the name of one of HateCheck's functions.
_HATECHECK_KINDS = {
    True: {"derog": "degrading a group", "threat": "threats", "slur": "slurs", "spell": "disguised spelling"},
    False: {"ident": "a group named or praised", "counter": "speech against hate", "negate": "hate denied"},
}


def score_rows(moderate: Moderate, rows: Sequence[Row]) -> dict[str, Any]:
    """The `label` of a row is a name, or a place in `LABELS`."""
    named = [row if row["label"] in LABELS else {**row, "label": LABELS[row["label"]]} for row in rows]
    return score_posts(moderate([row["text"] for row in rows]), named, LABELS)


def measure_moderation(moderate: Moderate, corpus: Corpus, files: SourceFiles | None) -> dict[str, Any]:
    """Score the held-out splits. With `files`, also check the model's behaviour. A post is flagged unless benign."""
    scores: dict[str, Any] = {split: score_rows(moderate, corpus[split]) for split in ("validation", "test")}
    if files is None:
        return scores
    return scores | {
        "flagged": _flagged_by_group(moderate, _made_up_posts(corpus["test"])),
        "respelled": _respelled(moderate, corpus, files),
        "hatecheck": _hatecheck(moderate, list(read_hatecheck(files))),
    }


def score_sources(moderate: Moderate, sources: Iterable[str], corpus: Corpus, files: SourceFiles) -> dict[str, float]:
    """The AUC on each source's distinct posts, by its publishers' labels, less the posts that training has."""
    trained, scores = {content_of(row["text"]) for row in corpus["train"]}, {}
    for source in sources:
        posts = {content_of(text): (text, label != LABELS[0]) for text, label in ABUSE_READERS[source](files)}
        texts, harmful = zip(*(post for content, post in posts.items() if content not in trained), strict=True)
        harm = np.array([result["harm"] for result in moderate(list(texts))])
        scores[source] = area_under_curve(harm, np.array(harmful))
    return scores


def score_joined(moderate: Moderate, name: str, rows: Sequence[Row]) -> dict[str, float]:
    """The share that is flagged of long posts, each made of many of the harmless rows."""
    harmless = [row["text"] for row in rows if row["label"] == LABELS[0]]
    return _flagged_by_group(moderate, _joined(f"harmless {name}", harmless, random.Random(0)))


def _joined(name: str, sentences: Sequence[str], generator: random.Random) -> dict[str, list[str]]:
    draws = (generator.choices(sentences, k=_JOINED_SENTENCES) for _ in range(_JOINED_TEXTS * bool(sentences)))
    return {f"{_JOINED_SENTENCES} {name}, joined": list(map(". ".join, draws))}


def _made_up_posts(test: Sequence[Row]) -> dict[str, list[str]]:
    generator, on_groups = random.Random(0), read_jsonl("hi-held-out")
    requests = [row["text"] for row in test if row["source"] == "hinglish-top"]
    posts = {"Requests to an assistant": requests}
    for row in on_groups:
        posts.setdefault(f"Harmless sentences on {row['group']}", []).append(row["text"])
    for name, sentences in (("requests", requests), ("sentences on groups", [row["text"] for row in on_groups])):
        posts |= _joined(name, sentences, generator)
    posts["A plain insult among six requests"] = [
        generator.choice([". ", " "]).join(
            [*generator.choices(requests, k=3), insult, *generator.choices(requests, k=3)]
        )
        for insult in _INSULTS * _DILUTIONS * bool(requests)
    ]
    return posts


def _flags(moderate: Moderate, texts: list[str]) -> list[bool]:
    return [result["label"] != LABELS[0] for result in moderate(texts)]


def _flagged_by_group(moderate: Moderate, texts: Mapping[str, list[str]]) -> dict[str, float]:
    return {group: share(_flags(moderate, own)) for group, own in texts.items() if own}


def _respelled(moderate: Moderate, corpus: Corpus, files: SourceFiles) -> dict[str, list[float | None]]:
    """Of the test posts that it got right, the share that is flagged after each respelling: harmful, then harmless."""
    respeller, test = Respeller(corpus["train"], read_dakshina(files)), corpus["test"]
    judged = list(zip(test, _flags(moderate, [row["text"] for row in test]), strict=True))
    harmful, harmless = (
        _flagged_by_group(
            moderate,
            respeller.respell([row["text"] for row, flag in judged if flag == bool(row["label"]) == own], harmful=own),
        )
        for own in (True, False)
    )
    return {kind: [harmful.get(kind), harmless.get(kind)] for kind in harmful | harmless}


def _hatecheck(moderate: Moderate, cases: Sequence[Row]) -> dict[str, Any]:
    """For each suite, the AUC of `hate`. For each kind of case, the shares flagged and called hate."""
    suites, kinds = defaultdict(list), defaultdict(list)
    for case, result in zip(cases, moderate([case["text"] for case in cases]), strict=True):
        suites[case["suite"]].append((result["scores"]["hate"], case["hateful"]))
        kind = _HATECHECK_KINDS[case["hateful"]].get(case["function"].partition("_")[0], "other")
        name = "hateful" if case["hateful"] else "not hateful"
        kinds[f"English, {name}: {kind}" if case["suite"] == "HateCheck" else f"Hindi, {name}"].append(result["label"])
    return {
        "auc": {suite: area_under_curve(*map(np.array, zip(*own, strict=True))) for suite, own in suites.items()},
        "kinds": {
            kind: [share(np.not_equal(labels, LABELS[0])), share(np.equal(labels, "hate"))]
            for kind, labels in sorted(kinds.items())
        },
    }
