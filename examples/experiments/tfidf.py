"""The baseline of the abuse classifier: TF-IDF of word and character n-grams, with logistic regression."""

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_union

from slang_models.inference.results import Moderation, moderations
from slang_models.modeling.hinglish.configuration_lstm import LABELS
from slang_models.spans import Corpus

# The default pattern would cut Devanagari words at their vowel signs.
_WORD = r"[\w\u0900-\u0963]+"
_STRENGTHS = (1, 4)


class TfidfBaseline:
    """Its regularisation is chosen on validation macro-F1."""

    def __init__(self, corpus: Corpus) -> None:
        shared = {"min_df": 2, "sublinear_tf": True, "dtype": np.float32}
        self.features = make_union(
            TfidfVectorizer(ngram_range=(1, 2), token_pattern=_WORD, **shared),
            TfidfVectorizer(ngram_range=(2, 5), analyzer="char_wb", **shared),
        )
        train = self.features.fit_transform([row["text"] for row in corpus["train"]])
        validation = self.features.transform([row["text"] for row in corpus["validation"]])
        labels = {split: [row["label"] for row in rows] for split, rows in corpus.items()}
        self.model = max(
            (LogisticRegression(C=strength, max_iter=300).fit(train, labels["train"]) for strength in _STRENGTHS),
            key=lambda model: f1_score(labels["validation"], model.predict(validation), average="macro"),
        )

    def probabilities(self, texts: list[str]) -> NDArray[np.float32]:
        return self.model.predict_proba(self.features.transform(texts))

    def moderate(self, texts: list[str]) -> list[Moderation]:
        probabilities = self.probabilities(texts)
        return moderations(texts, LABELS, probabilities.argmax(1), probabilities, 1 - probabilities[:, 0])
