"""Conjugates a Japanese wording for the ending that follows its span."""

import re
from functools import lru_cache

from ...modeling.japanese.segmentation import segment
from ...modeling.text.scripts import KANJI, fold_kana
from ..entries import Sense
from ..inflection import CONJUGATIONS
from ..wordings import Surroundings, pattern

# ipadic's ids of parts of speech.
_VERBS, _ADJECTIVES, _AUXILIARY, _NOUNS, _NA_NOUNS = {31, 32, 33}, {10, 11, 12}, 25, range(36, 68), {40, 52, 64}
_ONE_STEP_VERB = re.compile("[いきぎしじちにひびみりえけげせぜてでねへべめれ見寝出着似居煮得]る$")
_FIVE_STEPS_AFTER_ALL = ("いじる", "しゃべる", "しくじる", "かじる", "ののしる", "ちぎる", "ふける", "すべる", "ひねる")
_ROWS = ("a", "i", "e", "o", "te")
_OF_SURU = {"a": "し", "passive": "さ", "i": "し", "e": "すれ", "order": "しろ", "o": "しよ", "te": "し", "n": "すん"}
_OF_ONE_STEP = {"a": "", "passive": "ら", "i": "", "e": "れ", "order": "ろ", "o": "よ", "te": "", "n": "ん"}
_OF_NA_NOUN = {
    "かっ": "だっ",
    "かった": "だった",
    "くて": "で",
    "くない": "ではない",
    "さ": "さ",
    "すぎ": "すぎ",
    "そう": "そう",
}
_ADJECTIVE_ENDING = re.compile("(?:かった?|く(?:て|ない)?|けれ|さ|すぎる?|そう)$")
_KANJI_AND_I, _KATAKANA = re.compile(f"[{KANJI}]い$"), re.compile("[ァ-ヺー][ァ-ヺ]")
# The rest of a drawn-out sound, or of a word in katakana, would be left hanging.
_RUNS_ON = re.compile(r"([あいうえおぁぃぅぇぉー])\1|[ァ-ヺー]{2}")
_BEFORE_SURU = "~ する/した/して/しな/しま/しよ/しろ/しちゃ/しと/すれ/され/させ/でき/出来"
_AFTER_A_STEM = "~ すぎ/過ぎ/杉/そう/さ"
_AFTER_A_NOUN = ("~ だ/じゃ/に/で/を/が/は/も/すぎ/過ぎ/なん/なの/なら", "~ な/の WORD")


def fit(wording: str, sense: Sense, place: Surroundings, *, is_final: bool) -> str | None:
    """None if it can't stand there. A wording that `is_final` is conjugated already."""
    if _RUNS_ON.match(place.word[-1:] + place.after[:1]) or _KATAKANA.fullmatch(place.before[-1:] + place.word[:1]):
        return None
    if is_final or not wording:
        return wording
    word, term, is_verb = fold_kana(place.word), fold_kana(sense.term), _class_of(wording) == "verb"
    if term[-1] in CONJUGATIONS.keys() - {"い"} and (is_verb or term[-1] == "る" or sense.meaning.startswith("to ")):
        if step := _step(word, term, place):
            return _conjugated(wording, step, place) if is_verb else None
        if is_verb:
            return wording
    if word[-1] == "っ" and not word.endswith("かっ") and _beside(place, "~ て/た/ちゃ"):
        return None
    if _is_adjective(sense) and not _beside(place, _BEFORE_SURU, "~ を"):
        return _as_adjective(wording, word, term[:-1], place)
    return _as_noun(wording, place)


@lru_cache(maxsize=20_000)
def _is_adjective(sense: Sense) -> bool:
    """A noun such as パケ買い ends like one. Where a kanji comes before the い, MeCab knows which it is."""
    if not sense.term.endswith("い") or sense.meaning.startswith(("a ", "an ")):
        return False
    return _parts_of_speech(sense.term)[-1] in _ADJECTIVES or not _KANJI_AND_I.search(sense.term)


def _beside(place: Surroundings, *patterns: str) -> bool:
    return any(pattern(own, "ja").fits(place) for own in patterns)


@lru_cache(maxsize=20_000)
def _class_of(wording: str) -> str:
    last = _parts_of_speech(wording)[-1]
    if wording[-1] == "い" and last in {*_ADJECTIVES, _AUXILIARY}:
        return "adjective"
    if wording[-1] in CONJUGATIONS.keys() - {"い"} and last in _VERBS:
        return "verb"
    return "na" if last in _NA_NOUNS or _without_copula(wording) != wording else "other"


@lru_cache(maxsize=20_000)
def _without_copula(wording: str) -> str:
    *others, last = _parts_of_speech(wording)
    has_one = wording[-1] in "だな" and others and others[-1] in _NOUNS and last not in _NOUNS
    return wording[:-1] if has_one else wording


def _parts_of_speech(wording: str) -> list[int]:
    return segment(" ".join(wording.replace("\0", " ").split())).pos_ids or [0]


def _step(word: str, term: str, place: Surroundings) -> str | None:
    """Which stem of its verb the span is, or None for the dictionary's form."""
    stem, endings = term[:-1], list(CONJUGATIONS[term[-1]])
    if word[-1] == term[-1] or not (word == stem or word[-1] in endings or word[-1] == stem[-1:]):
        return None
    if (
        _beside(place, "~ た/て/ちゃ/と/だ/で/じゃ")
        and not _beside(place, "~ たい/たく/たか/たが")
        and word[-1] != "ろ"
    ):
        is_stem = word[-1] == stem[-1:] or word[-1] in "っいし" or (word[-1] == "ん" and term[-1] != "る")
        if is_stem:
            return "te"
    if term[-1] == "る":
        row = "a" if _beside(place, "~ ない/なか/なく/なきゃ/ねえ/ねー/ん") and word[-1] in (stem[-1:], "ん") else None
        row = row or {"ら": "a", "れ": "e", "ろ": "o", "っ": "te", "ん": "n"}.get(word[-1] * (word != stem), "i")
    else:
        row = _ROWS[endings.index(word[-1])] if word[-1] in endings else "i"
    if row == "a" and _beside(place, "~ れ/せ"):
        return "passive"
    return "order" if row in ("e", "o") and not _beside(place, "~ ば/う/る/ない/ま/た/て") else row


def _conjugated(verb: str, step: str, place: Surroundings) -> str | None:
    is_suru = verb.endswith("する")
    is_one_step = bool(_ONE_STEP_VERB.search(verb)) and not verb.endswith(_FIVE_STEPS_AFTER_ALL)
    if verb.endswith(("くる", "来る")) or (step == "te" and (verb[-1] in "ぐぬぶむ") != _beside(place, "~ だ/で/じゃ")):
        return None
    if is_suru or is_one_step:
        # The potential, the causative and the short negatives follow only the stems of five-step verbs.
        if (step == "e" and not _beside(place, "~ ば")) or (step == "i" and _beside(place, "~ よう/られ/させ")):
            return None
        if is_suru:
            return verb[:-2] + ("せ" if step == "a" and _beside(place, "~ ず/ん") else _OF_SURU[step])
        return verb[:-1] + ("さ" if step == "passive" and _beside(place, "~ せ") else _OF_ONE_STEP[step])
    if step == "n" or (step == "i" and _beside(place, "~ よう/られ/させ")):
        return verb if step == "n" else None
    if step == "te" and verb.endswith(("行く", "いく", "す")):
        return verb[:-1] + ("し" if verb[-1] == "す" else "っ")
    return verb[:-1] + CONJUGATIONS[verb[-1]][_ROWS.index({"passive": "a", "order": "e"}.get(step, step))]


def _as_adjective(wording: str, word: str, stem: str, place: Surroundings) -> str | None:
    if word == stem and not _beside(place, "~ $", _AFTER_A_STEM):
        return None
    found = _ADJECTIVE_ENDING.search(word, len(stem) if word.startswith(stem) else 2)
    ending = found[0] if found else "" if word[-1] != "い" and _beside(place, _AFTER_A_STEM) else "い"
    if (kind := _class_of(wording)) == "adjective":
        root = f"{wording[:-2]}よ" if wording.endswith("いい") and not wording.endswith("かわいい") else wording[:-1]
        return wording if ending == "い" else root + ending
    if kind == "verb" or (kind != "na" and ending == "い" and wording[-1] in "たね"):
        return wording if ending == "い" else None
    noun = _without_copula(wording)
    if ending == "く":
        return None if _beside(place, "~ て/って") else noun + ("では" if _beside(place, "~ ない/なか/ね") else "に")
    if ending != "い":
        return noun + _OF_NA_NOUN.get(ending, ending) if ending != "けれ" else None
    if _beside(place, "~ よ/ね/な/わ/と/から/けど/し/ぞ/ぜ/が/もん"):
        return f"{noun}だ"
    if _beside(place, "~ の/ん") or (not _beside(place, "~ $") and _beside(place, "~ WORD/やつ/こと/とこ/もの/ひと")):
        return noun + ("な" if kind == "na" or _beside(place, "~ の/ん") else "の")
    return noun


def _as_noun(wording: str, place: Surroundings) -> str | None:
    kind = _class_of(wording)
    if _beside(place, _BEFORE_SURU):
        return (
            None if kind == "adjective" or (kind == "verb" and wording[-2:] != "する") else wording.removesuffix("する")
        )
    if kind == "adjective" and _beside(place, "~ すぎ/過ぎ/そう"):
        return _as_adjective(wording, place.word, place.word, place)
    if _beside(place, *_AFTER_A_NOUN) and not _beside(place, "~ だろ/だけ/じゃん"):
        if kind == "adjective" and _beside(place, "~ です/でしょ"):
            return wording
        return None if kind in ("adjective", "verb") else _without_copula(wording)
    modifies = _beside(place, "~ WORD") and not _beside(place, "~ $")
    if (noun := _without_copula(wording)) != wording and (
        modifies or wording[-1] == "な" or _beside(place, "~ だ/じゃ/や")
    ):
        return noun + "な" * modifies
    return wording
