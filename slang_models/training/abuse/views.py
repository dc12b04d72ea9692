"""Varied copies of the training posts, so that the model learns from their harm and not from their style."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field

from ...modeling.abuse.featurizer import MARKS
from ...modeling.abuse.words import STOP
from .examples import Post
from .vocabulary import Romanisation

_FUNCTION_WORDS, _LONGEST_JOINED, _LONGEST_FILLER, _SHORTEST_CROP, _SHORTEST_MISSPELT = 250, 50, 25, 3, 4
_SHORT = 6
_VOWELS, _FACES = "aeiou", range(0x1F600, 0x1F650)
_KEYBOARD = "qwertyuiopasdfghjklzxcvbnm"


@dataclass
class Views:
    """Each number but `copies` is the chance that a change is made.

    Args:
        copies: How many copies of the rows an epoch has.
        shares: For a source, the share of its rows that each copy has, where that isn't all.
        innocent: The least share for a short, harmless row with an ambiguous word, such as one about a pet kutta.
        bare: Drops a post's punctuation and handles.
        cropped: Cuts a post down to a few words.
        other_script: Respells a post as Dakshina does, from Devanagari in Roman script and the reverse.
        misspelt: Gives a word a typo.
        joined: Puts a harmless post before or after another, again and again.
        other_terms: Puts a term of the glossary in place of an insult or a slur, at times cut into pieces.
        defused: Adds a harmless twin of a harmful clause, with its telling words replaced at random.
    """

    copies: int = 1
    shares: dict[str, float] = field(default_factory=dict)
    innocent: float = 0.0
    bare: float = 0.0
    cropped: float = 0.0
    other_script: float = 0.0
    misspelt: float = 0.0
    joined: float = 0.0
    other_terms: float = 0.0
    defused: float = 0.0


class Viewer:
    """`terms` are the glossary's that are always harmful, each as a post. `ambiguous` are those that often are."""

    def __init__(
        self,
        views: Views,
        posts: Sequence[Post],
        terms: Sequence[Post],
        ambiguous: Set[str],
        romanisations: Sequence[Romanisation],
        seed: int,
    ) -> None:
        self.views, self.terms, self.ambiguous, self.generator = views, terms, ambiguous, random.Random(seed)
        self.fillers = [post for post in posts if not post.label and len(post.words) < _LONGEST_FILLER]
        harmless = [word for post in self.fillers for word in post.words]
        self.function_words = {word for word, _ in Counter(harmless).most_common(_FUNCTION_WORDS)}
        self.content_words = [word for word in harmless if word not in self.function_words]
        self.other_spellings = defaultdict[str, list[str]](list)
        for word, spelling, count in romanisations:
            self.other_spellings[word] += [spelling] * count
            # A short Roman word has too many readings.
            self.other_spellings[spelling] = [word] if len(spelling) > _SHORTEST_CROP else [spelling]

    def copy(self, posts: Sequence[Post], sources: Sequence[str]) -> Iterator[Post]:
        for post, source in zip(posts, sources, strict=True):
            is_innocent = not post.label and len(post.words) <= _SHORT and not self.ambiguous.isdisjoint(post.words)
            if self._happens(max(self.views.shares.get(source, 1), self.views.innocent * is_innocent)):
                yield self._view(post)
                if post.label and self._happens(self.views.defused) and (twin := self._defused(post)):
                    yield self._view(twin)

    def _happens(self, chance: float) -> bool:
        return self.generator.random() < chance

    def _view(self, post: Post) -> Post:
        views, choose, (words, types, label) = self.views, self.generator.choice, post
        if self._happens(views.bare):
            words, types = (
                [word for word in words if word not in MARKS],
                [own for word, own in zip(words, types, strict=True) if word not in MARKS],
            )
        if len(words) > 2 * _SHORTEST_CROP and self._happens(views.cropped):
            words, types, label = self._cropped(Post(words, types, label))
        if self._happens(views.other_script):
            words = [choose(self.other_spellings.get(word, [word])) for word in words]
        words = [self._misspelt(word) if self._happens(views.misspelt) else word for word in words]
        if label and self.terms and self._happens(views.other_terms):
            words, types, label = self._with_other_term(Post(words, types, label))
        while self.fillers and len(words) < _LONGEST_JOINED and self._happens(views.joined):
            filler, stop = choose(self.fillers).words, [STOP] * self._happens(0.5)
            before, after = (filler + stop, []) if self._happens(0.5) else ([], stop + filler)
            words, types = before + words + after, [0] * len(before) + types + [0] * len(after)
        return Post(words, types, label)

    def _cropped(self, post: Post) -> Post:
        """No span is cut, and either all go or all stay."""
        length = self.generator.randrange(_SHORTEST_CROP, len(post.words))
        kept = slice(start := self.generator.randint(0, len(post.words) - length), start + length)
        if not any(types := post.types[kept]):
            return Post(post.words[kept], types, 0)
        return Post(post.words[kept], types, post.label) if sum(types) == sum(post.types) else post

    def _misspelt(self, word: str) -> str:
        if len(word) < _SHORTEST_MISSPELT or not word.isascii() or not word.isalpha():
            return word
        at, choose = self.generator.randrange(len(word)), self.generator.choice
        letter, key = word[at], _KEYBOARD.index(word[at])
        slips = [
            _KEYBOARD[(key + choose([-1, 1])) % len(_KEYBOARD)],
            letter + choose(f"{_VOWELS}hny"),
            "" if at else letter,
        ]
        if letter in _VOWELS:
            slips += ["", choose(_VOWELS), choose(_VOWELS)]
        return word[:at] + choose(slips) + word[at + 1 :]

    def _with_other_term(self, post: Post) -> Post:
        types = [0, *post.types, 0]
        alone = [at for at, own in enumerate(post.types) if own and not types[at] and not types[at + 2]]
        if not alone:
            return post
        at, term = self.generator.choice(alone), self.generator.choice(self.terms)
        pieces = term.words
        if len(pieces) == 1 and pieces[0].isascii() and self._happens(0.3):
            emoji = chr(self.generator.choice(_FACES))
            size, between = self.generator.randint(1, 4), self.generator.choice([[], [], [STOP], [emoji]])
            cut = (pieces[0][start : start + size] for start in range(0, len(pieces[0]), size))
            pieces = [own for piece in cut for own in (*between, piece)][len(between) :]
        words, types = [*post.words], [*post.types]
        words[at : at + 1], types[at : at + 1] = pieces, term.types[:1] * len(pieces)
        return Post(words, types, term.label if sum(post.types) == post.types[at] else max(post.label, term.label))

    def _defused(self, post: Post) -> Post | None:
        """Every word of a harmful clause is marked, so the model would otherwise learn that "denge" is a threat."""
        is_telling = [bool(own) and word not in self.function_words for word, own in zip(*post[:2], strict=True)]
        if max(post.types) <= 1 or not any(is_telling) or not self.content_words:
            return None
        pairs = zip(post.words, is_telling, strict=True)
        words = [self.generator.choice(self.content_words) if flag else word for word, flag in pairs]
        return Post(words, [0] * len(words), 0)
