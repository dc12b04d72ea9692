"""Each system of the benchmark, as a function from raw strings to finished results.

A system imports its libraries itself, since flair needs an environment of its own. The peers' weights are random or
barely trained, as only their speed is measured, and they are made to find few spans, which would slow them unfairly.
"""

import json
import pickle
import random
import sys
from collections.abc import Callable
from functools import partial
from itertools import count, islice, product
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

# The TF-IDF baseline is among the experiments.
sys.path.append(str(Path(__file__).resolve().parents[1]))

Run = Callable[[Any], Any]
BUNDLED = ("slang-bilstm-crf", "slang-ja-elmo-crf", "hinglish-abuse-lstm")
LABELS = ("O", "B-NEW_WORD", "I-NEW_WORD", "B-NEW_SENSE", "I-NEW_SENSE")
EMBEDDING_SIZE, LSTM_SIZE, TRAINING_BATCH_SIZE = 100, 128, 32
GLOSSARY_SIZE = 50_000
SYLLABLES = {
    "slang-bilstm-crf": list(map("".join, product("bdfgklmnprstvz", "aeiou"))),
    "slang-ja-elmo-crf": list(map(chr, range(ord("ア"), ord("ン")))),
}


def loaded(model: str | None, texts: list[str]) -> Run:
    import slang_models

    runner = slang_models.load(model)
    if model is None:
        # It loads each model when a text first needs it, and no system's loading is timed.
        runner.detect("a 草")
    return runner.detect if hasattr(runner, "detect") else runner.moderate


def with_large_glossary(model: str, syllables: list[str], texts: list[str]) -> Run:
    """The terms are made up, and a fifth of them have two words."""
    import slang_models

    generator = random.Random(0)
    words = ("".join(generator.choices(syllables, k=generator.randint(3, 5))) for _ in count())
    terms = [" ".join(islice(words, 1 + (at % 5 == 0))) for at in range(GLOSSARY_SIZE)]
    return slang_models.load(model, glossary=terms, meanings=False).detect


def our_pipeline(model: str, device: str, texts: list[str]) -> Run:
    import slang_models

    return slang_models.pipeline(model, device=device)


def stock(model: Any, tokenizer: Any = None, batch_size: int = 64) -> Run:
    from transformers import pipeline

    options = {"aggregation_strategy": "simple", "batch_size": batch_size, "device": "cpu"}
    return pipeline("token-classification", model, tokenizer=tokenizer, **options)


def stock_around_ours(texts: list[str]) -> Run:
    import slang_models

    return stock(slang_models.checkpoint("slang-bilstm-crf"))


def untrained(config: Any) -> Any:
    from transformers import AutoModelForTokenClassification

    config.id2label = dict(enumerate(LABELS))
    model = AutoModelForTokenClassification.from_config(config).eval()
    model.classifier.bias.data[0] = 100
    return model


def stock_around_nothing(texts: list[str]) -> Run:
    """A model of no layers, with a tokenizer of whole words."""
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers
    from transformers import BertConfig, PreTrainedTokenizerFast

    words = Tokenizer(models.WordLevel(unk_token="<unk>"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    words.train_from_iterator(texts, trainers.WordLevelTrainer(special_tokens=["<pad>", "<unk>"], show_progress=False))
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=words, unk_token="<unk>", pad_token="<pad>")
    config = BertConfig(vocab_size=len(tokenizer), hidden_size=4, num_attention_heads=1, num_hidden_layers=0)
    return stock(untrained(config), tokenizer)


def roberta(texts: list[str]) -> Run:
    from transformers import AutoConfig, AutoTokenizer

    name = "FacebookAI/roberta-base"
    return stock(untrained(AutoConfig.from_pretrained(name)), AutoTokenizer.from_pretrained(name), batch_size=16)


def flair_tagger(words: set[str]) -> Any:
    from flair.data import Dictionary
    from flair.embeddings import OneHotEmbeddings
    from flair.models import SequenceTagger

    vocabulary, tags = Dictionary(), Dictionary(add_unk=False)
    for word in words:
        vocabulary.add_item(word)
    for label in LABELS:
        tags.add_item(label)
    return SequenceTagger(
        OneHotEmbeddings(vocabulary, embedding_length=EMBEDDING_SIZE),
        tags,
        "slang",
        hidden_size=LSTM_SIZE,
        tag_format="BIO",
    )


def flair(by_character: bool, texts: list[str]) -> Run:
    """A BiLSTM-CRF. In Japanese it tags characters, as ours does."""
    from flair.data import Sentence

    tagger = flair_tagger({word for text in texts for word in (text if by_character else text.split())}).eval()
    tagger.linear.bias.data[0] = 100

    def tag(batch: list[str]) -> object:
        sentences = [Sentence(list("".join(text.split())) if by_character else text) for text in batch]
        tagger.predict(sentences, mini_batch_size=128)
        return [sentence.get_spans("slang") for sentence in sentences]

    return tag


def spacy(texts: list[str]) -> Run:
    """Its NER at the default size."""
    from spacy import blank
    from spacy.training import Example

    nlp = blank("en")
    nlp.add_pipe("ner").add_label("SLANG")
    optimizer = nlp.initialize()
    for _ in range(8):
        nlp.update([Example.from_dict(nlp.make_doc(text), {"entities": []}) for text in texts[:50]], sgd=optimizer)
    return lambda batch: [document.ents for document in nlp.pipe(batch, batch_size=256)]


def save_tfidf(corpus: Any) -> None:
    from experiments.tfidf import TfidfBaseline

    Path("tfidf.pickle").write_bytes(pickle.dumps(TfidfBaseline(corpus)))


def tfidf(texts: list[str]) -> Run:
    """The benchmark trains it once, into the current folder."""
    return pickle.loads(Path("tfidf.pickle").read_bytes()).probabilities


def train_ours(lines: list[str]) -> Run:
    """One epoch on rows of JSON, at flair's sizes."""
    from transformers import AutoConfig, AutoModel, TrainingArguments

    from slang_models.modeling.english.tokenization_english import EnglishSlangTokenizer
    from slang_models.training.tagger.examples import Views
    from slang_models.training.tagger.trainer import TaggerTrainer

    def train(lines: list[str]) -> None:
        rows = list(map(json.loads, lines))
        tokenizer = EnglishSlangTokenizer.from_texts((row["text"] for row in rows), vocab_size=10**6, min_count=1)
        sizes = {"vocab_size": len(tokenizer), "unigram_size": EMBEDDING_SIZE, "lstm_size": LSTM_SIZE}
        # flair too puts a linear layer between its embeddings and its LSTM.
        shape = {"features": ["unigram"], "feature_boosting": False, "projection_size": EMBEDDING_SIZE}
        model = AutoModel.from_config(AutoConfig.for_model("slang-bilstm-crf", **sizes, **shape))
        settings = {"num_train_epochs": 1, "per_device_train_batch_size": TRAINING_BATCH_SIZE, "save_strategy": "no"}
        arguments = TrainingArguments(mkdtemp(dir="."), use_cpu=True, **settings)
        TaggerTrainer(model, tokenizer, arguments, Views().examples(rows, model, tokenizer.featurizer, 0), []).fit()

    return train


def train_flair(lines: list[str]) -> Run:
    from flair.data import Corpus, Sentence
    from flair.trainers import ModelTrainer

    def labelled(row: dict[str, Any]) -> Sentence:
        sentence = Sentence(row["text"])
        for span in row["spans"]:
            inside = [at for at, token in enumerate(sentence) if span["start"] <= token.start_position < span["end"]]
            if inside:
                sentence[inside[0] : inside[-1] + 1].add_label("slang", span["type"])
        return sentence

    def train(lines: list[str]) -> None:
        sentences = [labelled(json.loads(line)) for line in lines]
        tagger = flair_tagger({token.text.lower() for sentence in sentences for token in sentence})
        trainer = ModelTrainer(tagger, Corpus(sentences, sample_missing_splits=False))
        trainer.train(mkdtemp(dir="."), mini_batch_size=TRAINING_BATCH_SIZE, max_epochs=1, save_final_model=False)

    return train


SYSTEMS: dict[str, Callable[[list[str]], Run]] = {
    "load()": partial(loaded, None),
    **{f"load, {name}": partial(loaded, name) for name in BUNDLED},
    **{f"pipeline, {name}": partial(our_pipeline, name, "cpu") for name in BUNDLED},
    **{f"large glossary, {name}": partial(with_large_glossary, name, own) for name, own in SYLLABLES.items()},
    "pipeline on a GPU": partial(our_pipeline, "slang-bilstm-crf", "cuda"),
    "stock pipeline, ours": stock_around_ours,
    "stock pipeline, trivial model": stock_around_nothing,
    "roberta-base": roberta,
    "flair": partial(flair, False),
    "flair by character": partial(flair, True),
    "spaCy": spacy,
    "TF-IDF": tfidf,
    "training, ours": train_ours,
    "training, flair": train_flair,
}
