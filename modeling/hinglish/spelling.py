"""Cleans Hinglish words, and gives their spellings one phonetic key.

Each function works on a whole list as one string, which is many times faster than word by word. Checkpoints hold these
forms: a change to one needs a new format version.
"""

import html
import re
import unicodedata
from collections.abc import Sequence

_LETTER = "a-z\u0900-\u0963\u0971-\u097f"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_ADDRESS = re.compile(r"https?://\S*|www\.\S*|@(?<![\w*]@)\w+")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufe0f\u0300-\u036f'’]")
# Signs that stand for letters. After four letters or more, ! and # are likelier to be punctuation.
_LOOKALIKE = re.compile(r"[@$013!#%](?<=[a-z*].)(?<![a-z]{4}[!#%])(?:[@$013!#%]{0,2}(?=[a-z*])|(?<=[@$])\$?)")
_LOOKALIKE_LETTERS = str.maketrans("@$!013#%", "asioie**")
_SEPARATOR = re.compile(f"[^{_LETTER}{_EMOJI}*\n]+")
_EMOJI_RUN = re.compile(f"([{_EMOJI}])\\1*")
# Asterisks around a word are emphasis. Those inside it, or after its first letters, mask it.
_EMPHASIS = re.compile(r"\*(?<![a-z*]\*)\**(?:([a-z]+)\*+(?![a-z*]))?|\*(?<=[a-z]\*)(?![a-z*])")
_SPELLED_OUT = re.compile(r"[ .][A-Za-z][ .](?<=[A-Za-z]...)(?<!\w....)(?:[A-Za-z][ .]){1,40}[A-Za-z]\b")

_SOUNDS = {
    "कखगघङचछजझञटठडढण": "k kh g gh n ch ch j jh n t th d dh n",
    "तथदधनपफबभमयरलळवशषसह": "t th d dh n p f b bh m y r l l v sh sh s h",
    "अआइईउऊऋएऐओऔऑ": "a a i i u u ri e e o o o",
    "ािीुूृेैोौॉॅंँः": "a i i u u ri e e o o o e n n h",
    "wzq": "v j k",
}
_ROMAN = str.maketrans(
    {
        letter: sound
        for letters, sounds in _SOUNDS.items()
        for letter, sound in zip(letters, sounds.split(), strict=True)
    }
    | {"\N{DEVANAGARI SIGN VIRAMA}": "", "\N{DEVANAGARI SIGN NUKTA}": ""}
)
_SOUND_RULES = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        (r"eee+\b", "e"),
        (r"ee+", "i"),
        (r"ooo+", "o"),
        (r"oo", "u"),
        (r"([a-z])(?=\1)", ""),
        (r"ph", "f"),
        (r"ai", "e"),
        (r"au", "o"),
        (r"iy", "i"),
        # Devanagari doesn't write the short a, and Roman spellings disagree on it.
        (r"a(?<=[a-z]a)(?=[a-z])", ""),
    ]
]


def join_spelled_out(text: str) -> str:
    """Close up "k a m i n a" and "k.a.m.i.n.a"."""
    return _SPELLED_OUT.sub(lambda match: match[0].replace(" ", "").replace(".", ""), text)


def clean(chunks: Sequence[str]) -> list[str]:
    """The lower-case words and emoji of each piece of text, between spaces. A `*` in a word is a masked letter."""
    text = "\n".join(html.unescape(chunk).replace("\n", " ") if "&" in chunk else chunk for chunk in chunks)
    text = _INVISIBLE.sub("", _ADDRESS.sub("", unicodedata.normalize("NFKD", text).lower()))
    text = _SEPARATOR.sub(" ", _LOOKALIKE.sub(lambda match: match[0].translate(_LOOKALIKE_LETTERS), text))
    text = _EMOJI_RUN.sub(r" \1 ", _EMPHASIS.sub(r" \1 ", text))
    return text.split("\n") if chunks else []


def phonetic_keys(words: Sequence[str]) -> list[str]:
    """The same key, "kmina", for kamina, kameena, kaminaaa and कमीना."""
    text = "\n".join(words).translate(_ROMAN)
    for pattern, sound in _SOUND_RULES:
        text = pattern.sub(sound, text)
    return text.split("\n") if words else []


def unmask(word: str, candidates: str) -> str:
    """The first line of `candidates` that fits a word with asterisks; if none does, the word without them."""
    exact = word.replace("*", ".")
    # People seldom count their asterisks. More than a few free runs would be slow to match, and would fit anything.
    loose = [re.sub(r"\*+", ".{1,4}", word)] if len(re.findall(r"\*+", word)) <= 2 else []
    for pattern in (exact, *loose) if len(word) <= 30 else ():
        if match := re.search(f"\n({pattern})\n", candidates):
            return match[1]
    return word.replace("*", "")
