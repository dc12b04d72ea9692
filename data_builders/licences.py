"""The licence of each source whose text is in a corpus."""

from typing import NamedTuple


class Licence(NamedTuple):
    name: str
    terms: str
    may_republish: bool


_NONE = "no licence stated"
LICENCES = {
    "goemotions": Licence("GoEmotions", "Apache-2.0", True),
    "tweeteval": Licence("TweetEval", "released without restrictions; Twitter's terms may apply", True),
    "wiktionary": Licence("Wiktionary", "CC BY-SA", True),
    "tatoeba-en": Licence("Tatoeba", "CC BY 2.0", True),
    "urban-3dex": Licence("Urban Dictionary, from 3D-EX", _NONE, False),
    "nltk-data": Licence("Wall Street Journal, from NLTK's samples", "non-commercial use only", False),
    "opensub-slang": Licence("OpenSub-Slang", "CC BY-NC 4.0 for the labels; its authors don't publish the text", False),
    "open2ch": Licence("Open2ch dialogue corpus", "Apache-2.0", True),
    "open2ch-livejupiter": Licence(
        "A cut of Open2ch's livejupiter board", "Apache-2.0, as the corpus it is from", True
    ),
    "real-persona-chat": Licence("RealPersonaChat", "CC BY-SA 4.0", True),
    "mrmp-chat": Licence("Multi-Relational Multi-Party Chat Corpus", "CC BY-SA 4.0", True),
    "davidson": Licence("Davidson et al.", "MIT", True),
    "hot": Licence("HOT", "research only", False),
    "bullyexplain": Licence("BullyExplain", _NONE, False),
    "thar": Licence("THAR", _NONE, False),
    "trac2": Licence("TRAC-2", "CC BY-NC-SA 4.0", True),
    "indian-politics": Licence("Indian political tweets", _NONE, False),
    "uli": Licence("Uli", "CC BY 4.0", True),
    "macd": Licence("MACD", _NONE, False),
    "hinglish-top": Licence("Hinglish-TOP", "Apache-2.0", True),
    "sentimix": Licence("SentiMix", "CC BY 4.0", True),
    "phinc": Licence("PHINC", "CC BY 4.0", True),
    "brighter-hin": Licence("BRIGHTER", "CC BY 4.0", True),
    "toxic-spans": Licence("Toxic Spans", "CC0", True),
    "hinglishnorm": Licence("HinglishNorm", "CC BY-NC-SA 4.0", True),
}
