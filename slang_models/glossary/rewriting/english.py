"""Fits an English wording to the inflection of its span, and to the words beside it."""

import re
from functools import lru_cache

from ..entries import Sense
from ..inflection import listed_forms, plain_spelling, plurals, unstretched, with_endings
from ..wordings import WORD_CLASSES, Surroundings, pattern
from .english_forms import IRREGULAR_PASTS, Form, inflect, plural

_WORDS = re.compile(r"[^\s-]+")
_ENDINGS = {
    Form.ING: r"..in[g']?$",
    Form.PAST: r"..[e']d$",
    Form.EST: r"...est$",
    Form.ER: r"..er$",
    Form.S: r"[^sz][sz]$",
}
_ADVERBS = "*ly/just/not/never/always/been/all/so/also/already/still/ever/totally"
_BEFORE_A_PARTICIPLE = "BE/HAVE/get/gets/got/getting/gotten/a/an/the/feel/feels/look/looks/*'s/*'ve"
_PREPOSITIONS, _PARTICLES = (frozenset(WORD_CLASSES[name].split()) for name in ("PREP", "PARTICLE"))
_STARTS_WITH_A_VOWEL = re.compile(r"(?!uni[^mn]|us[eu]|eu|one\b|once)[aeiou]|hon[eo]|hour|heir|8", re.IGNORECASE)
_JOINED_BEFORE, _JOINED_AFTER = re.compile(r"[a-z]-\Z"), re.compile(r"in'(?!\w)|..-[a-z]")
_PRONOUNS = frozenset(["me", "you", "him", "her", "it", "us", "them", "my", "your", "his", "our", "their"])
_ARTICLE_BEFORE, _ARTICLE = re.compile(r"(?<![\w'])(an?) +\Z"), re.compile("(?:the|an?) ")


def fit(wording: str, sense: Sense, place: Surroundings, *, is_final: bool) -> str | None:
    """None if it can't stand there. A wording that `is_final` is inflected already."""

    def beside(*patterns: str) -> bool:
        return any(pattern(own).fits(place) for own in patterns)

    form, is_verb = (Form.BASE, _is_verb(sense)) if is_final else _grammar_of(place.word, sense)
    if form is None or (is_verb and form is Form.BASE and not is_final and beside("a/an/the/my/your ~")):
        return None
    # These belong to the word, but are outside its span.
    if _JOINED_AFTER.match(place.word[-2:] + place.after) or _JOINED_BEFORE.search(place.before):
        return None
    if form is Form.PAST and beside(f"{_BEFORE_A_PARTICIPLE} ~", f"{_BEFORE_A_PARTICIPLE} {_ADVERBS} ~"):
        form = Form.PARTICIPLE
    if wording and form is not Form.BASE and not (wording := _inflected(wording, form, sense, is_verb) or ""):
        return None

    rest, _, last = wording.rpartition(" ")
    if rest and last in _PARTICLES and beside("~ me/him/it/us/them/em", "~ PARTICLE"):
        return None
    is_stranded = is_verb and last in _PREPOSITIONS - _PARTICLES - {"in", "on"} and beside("~ $/PREP")
    if rest and is_stranded and last not in ("at", "about"):
        return None
    if rest and (is_stranded or (last in _PREPOSITIONS and beside(f"~ {last}"))):
        wording = rest
    if (article := _ARTICLE.match(wording)) and beside("DET ~", "*'s ~") and not beside("BE ~"):
        wording = wording[article.end() :]
    # The article is outside the span, so the wording must agree with it.
    if found := _ARTICLE_BEFORE.search(place.before):
        return (
            wording if (found[1] == "an") == bool(_STARTS_WITH_A_VOWEL.match(wording or place.after.strip())) else None
        )
    return wording


def _is_verb(sense: Sense) -> bool:
    return sense.meaning.startswith("to ") and sense.kind != "abbreviation"


def _is_noun(sense: Sense) -> bool:
    return sense.meaning.startswith(("a ", "an ", "the "))


@lru_cache(maxsize=20_000)
def _grammar_of(word: str, sense: Sense) -> tuple[Form | None, bool]:
    """How the span is inflected beyond its term, and whether it is a verb. None if the wording can't follow it."""
    (term, *listed), is_verb = listed_forms([sense]), _is_verb(sense)
    if plain_spelling(term) in unstretched(plain_spelling(word)):
        return Form.BASE, is_verb
    words, of_term = _WORDS.findall(word) or [word], _WORDS.findall(term) or [term]
    if len(words) > 1 and not _PRONOUNS.intersection(words) <= set(of_term):
        return None, is_verb
    if words[0] in IRREGULAR_PASTS.get(of_term[0], ()) and words[0] != of_term[0]:
        return Form.PAST, True
    for at in 0, -1:
        own, base = words[at], of_term[at]
        if (form := _ending(own)) == (of_base := _ending(base)) and not own.startswith(f"{base}e"):
            continue
        if (of_base in (Form.ING, Form.PAST) and (form is not Form.BASE or base.startswith(own))) or base in plurals(
            own
        ):
            return None, is_verb
        # A listed spelling may end like an inflection by chance, as "cuz" and "brudder" do.
        is_regular = word not in listed or own in [*plurals(base), *with_endings(base, "ed", "ing", "in", "er", "est")]
        fits_meaning = is_verb if form in (Form.ING, Form.PAST) else form is Form.S and (is_verb or _is_noun(sense))
        if form is not Form.BASE and (is_regular or fits_meaning):
            leads_a_phrase = at == 0 and len(words) > 1 and words[1] != "of" and not _is_noun(sense)
            return form, is_verb or leads_a_phrase
    return Form.BASE, is_verb


def _ending(word: str) -> Form:
    return next((form for form, ending in _ENDINGS.items() if re.search(ending, word)), Form.BASE)


def _inflected(wording: str, form: Form, sense: Sense, is_verb: bool) -> str | None:
    words, head = wording.split(), 0
    if form is Form.S and not is_verb:
        words = words[len(words) > 1 and words[0] in ("a", "an") :]
        head = next((at - 1 for at, word in enumerate(words) if at and word in _PREPOSITIONS | {"who"}), len(words) - 1)
        changed = plural(words[head], is_counted=_is_noun(sense))
    elif _is_noun(sense):
        return None
    elif form in (Form.ER, Form.EST):
        words = words[words[0] == "very" :]
        changed = inflect(words[0], form) if len(words) == 1 else None
    else:
        head = int(len(words) > 1 and words[0].endswith("ly") and not inflect(words[0], Form.ING))
        changed = inflect(words[head], form, is_verb=is_verb)
    return changed and " ".join([*words[:head], changed, *words[head + 1 :]])
