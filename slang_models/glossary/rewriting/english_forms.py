"""The inflected forms of standard English words."""

from enum import Enum, auto
from functools import lru_cache
from itertools import compress

from ..inflection import plurals, with_endings
from ..standard import are_standard


class Form(Enum):
    BASE = auto()
    S = auto()
    ING = auto()
    PAST = auto()
    PARTICIPLE = auto()
    ER = auto()
    EST = auto()


# The base, the past, and the participle if that is another word.
_IRREGULAR = """beat beat beaten, become became become, begin began begun, bend bent, bet bet, bite bit bitten,
bleed bled, blow blew blown, break broke broken, bring brought, build built, burst burst, buy bought, cast cast,
catch caught, choose chose chosen, cling clung, come came come, cost cost, creep crept, cut cut, deal dealt, dig dug,
do did done, draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed,
feel felt, fight fought, find found, flee fled, fly flew flown, forbid forbade forbidden, forget forgot forgotten,
forgive forgave forgiven, freeze froze frozen, get got, give gave given, go went gone, grind ground, grow grew grown,
hang hung, have had, hear heard, hide hid hidden, hit hit, hold held, hurt hurt, keep kept, know knew known, lay laid,
lead led, leave left, lend lent, let let, light lit, lose lost, make made, mean meant, meet met, mislead misled,
misunderstand misunderstood, outdo outdid outdone, overdo overdid overdone, overeat overate overeaten, pay paid,
put put, quit quit, read read, rewrite rewrote rewritten,
ride rode ridden, ring rang rung, rise rose risen, run ran run, say said, see saw seen,
seek sought, sell sold, send sent, set set, shake shook shaken, shine shone, shit shat, shoot shot, show showed shown,
shut shut, sing sang sung, sink sank sunk, sit sat, sleep slept, slide slid, speak spoke spoken, speed sped,
spend spent, spin spun, spit spat, split split, spread spread, stand stood, steal stole stolen, stick stuck,
stink stank stunk, strike struck, swear swore sworn, sweep swept, swim swam swum, swing swung, take took taken,
teach taught, tear tore torn, tell told, think thought, throw threw thrown, understand understood, upset upset,
wake woke woken, wear wore worn, weep wept, win won, withdraw withdrew withdrawn, write wrote written"""
IRREGULAR_PASTS = {base: pasts for base, *pasts in map(str.split, _IRREGULAR.split(","))}
_SPECIAL = {
    ("be", Form.S): "is",
    ("be", Form.ING): "being",
    ("be", Form.PAST): None,
    ("be", Form.PARTICIPLE): "been",
    ("have", Form.S): "has",
    ("do", Form.S): "does",
    ("go", Form.S): "goes",
    ("do", Form.ING): "doing",
    ("go", Form.ING): "going",
    ("die", Form.ING): "dying",
    ("lie", Form.ING): "lying",
    ("tie", Form.ING): "tying",
    ("good", Form.ER): "better",
    ("good", Form.EST): "best",
    ("bad", Form.ER): "worse",
    ("bad", Form.EST): "worst",
}
_PLURALS = {"person": "people", "child": "children", "foot": "feet", "tooth": "teeth", "wife": "wives"}
_PLURALS |= {"life": "lives", "knife": "knives", "thief": "thieves", "human": "humans", "hero": "heroes"}
_UNCOUNTED = frozenset(
    {"money", "stuff", "nonsense", "cannabis", "alcohol", "information", "advice", "equipment", "police", "food"}
    | {"rubbish", "garbage", "gossip", "slang", "music", "footage", "people", "children", "men", "women", "damage"}
    | {"semen", "autism", "praise", "trouble", "luck", "fun", "energy", "confidence", "work", "marijuana"}
)
_SUFFIXES = {Form.ING: "ing", Form.PAST: "ed", Form.PARTICIPLE: "ed", Form.ER: "er", Form.EST: "est"}
_LONGEST_TO_COMPARE_BY_ENDING = 6


@lru_cache(maxsize=20_000)
def inflect(word: str, form: Form, *, is_verb: bool = False) -> str | None:
    """Of a verb or an adjective. Unless it is known to be a verb, the dictionary must have the result."""
    if (word, form) in _SPECIAL:
        return _SPECIAL[word, form]
    if word in IRREGULAR_PASTS and form in (Form.PAST, Form.PARTICIPLE):
        return IRREGULAR_PASTS[word][0 if form is Form.PAST else -1]
    if form in (Form.ER, Form.EST):
        is_short = len(word) <= _LONGEST_TO_COMPARE_BY_ENDING and not word.endswith(("ful", "ing", "ed", "id"))
        by_ending = _standard(with_endings(word, _SUFFIXES[form])) if is_short else None
        return by_ending or f"{'more' if form is Form.ER else 'most'} {word}"
    forms = plurals(word) if form is Form.S else with_endings(word + "k" * word.endswith("ic"), _SUFFIXES[form])[::-1]
    # A wording may be inflected already, as "excited" is.
    return _standard(forms) or (forms[0] if is_verb and forms and not word.endswith(("ed", "ing", "s")) else None)


@lru_cache(maxsize=20_000)
def plural(noun: str, *, is_counted: bool) -> str | None:
    """A noun that has no plural, or is one already, stays as it is."""
    if noun in _UNCOUNTED or (noun.endswith("s") and not noun.endswith(("ss", "us", "is"))):
        return noun
    if noun in _PLURALS or noun.endswith("man"):
        return _PLURALS.get(noun, f"{noun[:-3]}men")
    return _standard(plurals(noun)) or (plurals(noun)[0] if is_counted else None)


def _standard(forms: list[str]) -> str | None:
    known = are_standard([own.lower().rpartition("-")[2] for own in forms]).tolist()
    return next(compress(forms, known), None)
