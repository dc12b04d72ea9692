"""Finds the words in a piece of text that has no spaces, and sees through their disguises.

Checkpoints hold these spellings: a change to one needs a new format version.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

STOP, COMMA, HANDLE, NUMBER = ".", ",", "@user", "0"
# It stands where a character was dropped, so that offsets stay as they are.
FILLER = "\u2060"
DEVANAGARI = "\u0900-\u0963\u0971-\u097f"
READABLE = re.compile(f"[ -~{DEVANAGARI}]")
Word = tuple[int, int, str]

_NAMED_LETTER = re.compile(r"LATIN (?:SMALL |CAPITAL )?LETTER (?:SMALL CAPITAL )?([A-Z])\b")
_PIECE = re.compile(
    rf"""(?P<address>(?:[hH]ttps?://|www\.(?=[\w-]+\.\w))[!-~]*|[\w.]{{1,64}}@[a-z]{{2,30}}\.(?:com?|in|org|net)\b)
    |(?P<handle>@\w+(?![\w*]))
    |(?P<latin>(?:[A-Za-z0-9$@*]|!(?=[a-z]{{2}}))[A-Za-z0-9$@*!\#%^&{FILLER}]*)
    |(?P<hindi>[{DEVANAGARI}](?:[{DEVANAGARI}{FILLER}]|\*+(?=[{DEVANAGARI}]))*)
    |(?P<stop>[.!?|।॥…]+)|(?P<comma>[,;]+)
    |(?P<emoji>[\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff])(?P=emoji)*
    |(?P<foreign>(?:[^\W\d_A-Za-z{DEVANAGARI}]|[\u064b-\u065f\u0980-\u0dff\ufffd]){{2,}})""",
    re.VERBOSE,
)
# Most pieces need none of that. These Devanagari letters have no nukta and no other spelling.
_ONE_WORD = re.compile(
    "([A-Za-z][a-z]*|[A-Z]+|[\u0902-\u0928\u092a-\u0930\u0932\u0935-\u0939\u093e-\u094d]+)"
    "(?:(?P<stop>[.?।…]+)|(?P<comma>,))?"
)
_MARKS = {"address": HANDLE, "handle": HANDLE, "stop": STOP, "comma": COMMA}
# A capital starts a new word, as in a hashtag. Signs belong to a word only between its letters.
_PLAIN_WORD = re.compile(
    rf"[A-Za-z](?:[A-Za-z{FILLER}](?<![a-z][A-Z](?=[a-z]))|[@$013]{{1,2}}(?=[a-z])|[*#%^&@$]{{2,8}}|\*(?=[A-Za-z]))*"
    r"|\d+|!+"
)
_LETTER, _INTERRUPTION = f"[A-Za-z{DEVANAGARI}]", re.compile("[-_~/\u2600-\u27bf\U0001f300-\U0001faff]")
_INTERRUPTED = re.compile(f"(?<!{_LETTER}){_LETTER}{{1,12}}(?:{_INTERRUPTION.pattern}{{1,4}}{_LETTER}{{1,12}}){{1,12}}")
_SIGNS = {"@": "[au]", "$": "s", "0": "[ou]", "1": "[il]", "3": "e", "4": "a", "5": "s", "7": "t", "!": "i"}
_LETTERS_OF_SIGNS = str.maketrans("@$013", "asoie")
_MASK = re.compile(r"[*#%^&][*#%^&@$!]*|[@$]+[*#%^&][*#%^&@$!]*")
_STRETCH = re.compile(r"(.)\1{2,}")
_SHORTEST_DISGUISED, _LONGEST_DISGUISED = 4, 24
_SHORTEST_IN_HASHTAG, _LONGEST_HASHTAG = 6, 40


class _PlainCharacters(dict[int, str]):
    """For `str.translate`: one character for one, without accents, nuktas, width or a decorative alphabet."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        base = unicodedata.normalize("NFKD", character)[0]
        if character in "'’\N{DEVANAGARI SIGN NUKTA}" or "\u0300" <= character <= "\u036f":
            base = FILLER
        elif character.isdecimal():
            base = str(int(character))
        elif not base.isascii() and (named := _NAMED_LETTER.search(unicodedata.name(base, ""))):
            base = named[1].lower()
        elif not (base.isascii() or "\u0900" <= base <= "\u097f") or character in "™℃№":
            base = character
        return self.setdefault(code, base)


_PLAIN = _PlainCharacters({ord("\N{DEVANAGARI SIGN CANDRABINDU}"): "\N{DEVANAGARI SIGN ANUSVARA}"})


class WordReader:
    """
    Args:
        abusive, common: The words that signs may hide, the likeliest first.
    """

    def __init__(self, abusive: Sequence[str] = (), common: Iterable[str] = ()) -> None:
        self.abusive = _by_first_letter(word for word in abusive if len(word) >= _SHORTEST_DISGUISED)
        self.all_abusive = set(abusive)
        self.common = _by_first_letter(common)

    def __call__(self, piece: str) -> tuple[Word, ...]:
        """The offsets and spelling of each word, emoji and mark. Cached lists would keep the garbage collector busy."""
        if simple := _ONE_WORD.fullmatch(piece):
            word = (0, end := simple.end(1), _spelling(simple[1]))
            return (word, (end, len(piece), _MARKS[simple.lastgroup])) if simple.lastgroup else (word,)
        plain = _INTERRUPTED.sub(self._closed_up, piece.translate(_PLAIN))
        return tuple(chain.from_iterable(map(self._read, _PIECE.finditer(plain))))

    def _closed_up(self, match: re.Match[str]) -> str:
        closed = _INTERRUPTION.sub(FILLER, match[0])
        return closed if _spelling(closed) in self.all_abusive else match[0]

    def _read(self, match: re.Match[str]) -> Iterator[Word]:
        kind, text, (start, end) = match.lastgroup, match[0], match.span()
        if kind in ("latin", "handle") and (hidden := self._hidden_abuse(text)):
            yield start + hidden[0], start + hidden[1], hidden[2]
        elif kind in _MARKS:
            yield start, end, _MARKS[kind]
        elif kind == "latin":
            for word in _PLAIN_WORD.finditer(text):
                cuts = self._cuts_round_abuse(word[0]) if match.string[start - 1 : start] == "#" else ()
                for first, last in pairwise(dict.fromkeys([0, *cuts, len(word[0])])):
                    yield start + word.start() + first, start + word.start() + last, self._plain(word[0][first:last])
        else:
            yield start, end, match["emoji"] or self._unmasked(_spelling(text))

    def _cuts_round_abuse(self, hashtag: str) -> tuple[int, ...]:
        """The start and end of the longest abusive word in a hashtag's run-together words."""
        letters = hashtag.lower()[:_LONGEST_HASHTAG] if hashtag.isalpha() else ""
        for length in range(min(len(letters), _LONGEST_DISGUISED), _SHORTEST_IN_HASHTAG - 1, -1):
            for start in range(len(letters) - length + 1):
                if letters[start : start + length] in self.all_abusive:
                    return start, start + length
        return ()

    def _hidden_abuse(self, text: str) -> Word | None:
        """Signs at a word's ends are tried as emphasis first, and then as letters."""
        for core in dict.fromkeys([text.strip("*!#"), text.lstrip("*")]):
            word = core.replace(FILLER, "").lower()
            if word.isalpha() or not any(map(str.isalpha, word)) or len(word) > _LONGEST_DISGUISED:
                return None
            # With one letter to go by, anything would fit.
            if sum(map(str.isalpha, word)) > 1 or "**" in word:
                first = _SIGNS.get(word[0], word[0]).lstrip("[")[0]
                if found := _first_fit(self.abusive.get(first, ""), word):
                    return (start := text.index(core)), start + len(core), found
        return None

    def _plain(self, word: str) -> str:
        if not word[0].isalpha():
            return STOP if word[0] == "!" else word
        if word.isalpha():
            return _spelling(word)
        masked = _MASK.sub(lambda mask: "*" * len(mask[0]), word.replace(FILLER, "").lower())
        return self._unmasked(masked.translate(_LETTERS_OF_SIGNS))

    def _unmasked(self, word: str) -> str:
        if "*" not in word or len(word) > _LONGEST_DISGUISED:
            return _spelling(word)
        abusive, common = self.abusive.get(word[0], ""), self.common.get(word[0], "")
        # People seldom count their asterisks.
        is_telling = len(word.replace("*", "")) > 2 or "**" in word
        loose = _first_fit(abusive, word, loose=True) if is_telling else None
        return _first_fit(abusive, word) or _first_fit(common, word) or loose or _spelling(word)


def _spelling(word: str) -> str:
    word = word.replace(FILLER, "").lower()
    return _STRETCH.sub(r"\1\1", word) if _STRETCH.search(word) else word


def _by_first_letter(words: Iterable[str]) -> dict[str, str]:
    groups = defaultdict(list)
    for word in words:
        groups[word[0]].append(word)
    return {letter: "\n".join(["", *group, ""]) for letter, group in groups.items()}


def _first_fit(candidates: str, word: str, *, loose: bool = False) -> str | None:
    """The first line that the word's signs and masks can stand for. If `loose`, a mask's length doesn't count."""
    parts, masks = _MASK.split(word), _MASK.findall(word)
    # Many free runs would be slow to match, and would fit anything.
    if not candidates or (loose and len(masks) > 2):
        return None
    gaps = [".{1,4}" if loose else "." * len(mask) for mask in masks]
    letters = ["".join(_SIGNS.get(own, own) for own in part) for part in parts]
    match = re.search("\n({})\n".format("".join(map(str.__add__, letters, [*gaps, ""]))), candidates)
    return match[1] if match else None
