"""Time our tagger and flair's BiLSTM-CRF on the same texts, in turns, from raw strings to spans.

flair needs transformers 4, so it runs in an environment of its own:

    python -m venv .venv-flair && .venv-flair/bin/pip install flair
    python examples/benchmarks/tagging_speed.py texts.txt --flair-python .venv-flair/bin/python
"""

import json
import statistics
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

Tagger = Callable[[list[str]], object]
SINGLE_CALLS = 300
WARM_UP = 200


def load_ours(model: str) -> Tagger:
    import slang_models

    return slang_models.pipeline(model, device="cpu")


def load_flair(texts: list[str], batch_size: int, by_character: bool) -> Tagger:
    """A BiLSTM-CRF of 128 units over 100-d word vectors. Its weights are random, as only its speed is measured."""
    from flair.data import Dictionary, Sentence
    from flair.embeddings import OneHotEmbeddings
    from flair.models import SequenceTagger

    words, tags = Dictionary(), Dictionary(add_unk=False)
    for word in {word for text in texts for word in (text if by_character else text.split())}:
        words.add_item(word)
    for label in ("O", "B-NEW_WORD", "I-NEW_WORD", "B-NEW_SENSE", "I-NEW_SENSE"):
        tags.add_item(label)
    tagger = SequenceTagger(OneHotEmbeddings(words, embedding_length=100), tags, "slang", hidden_size=128).eval()
    # Random weights would mark most tokens, and building all those spans would slow flair unfairly.
    tagger.linear.bias.data[tags.get_idx_for_item("O")] = 100

    def tag(batch: list[str]) -> object:
        sentences = [Sentence(list("".join(text.split())) if by_character else text) for text in batch]
        tagger.predict(sentences, mini_batch_size=batch_size)
        return [sentence.get_spans("slang") for sentence in sentences]

    return tag


def measure(tag: Tagger, texts: list[str]) -> dict[str, float]:
    """Texts a second. No text is tagged twice."""
    tag(texts[:WARM_UP])
    singles, batched = texts[WARM_UP : WARM_UP + SINGLE_CALLS], texts[WARM_UP + SINGLE_CALLS :]
    rates = {}
    for name, calls in (("one by one", [[text] for text in singles]), ("batched", [batched])):
        start = time.perf_counter()
        for call in calls:
            tag(call)
        rates[name] = sum(map(len, calls)) / (time.perf_counter() - start)
    return rates


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="one text a line")
    parser.add_argument("--flair-python", default=sys.executable)
    parser.add_argument("--flair-batch-size", type=int, default=128)
    parser.add_argument("--by-character", action="store_true", help="flair tags characters, as our Japanese model does")
    parser.add_argument("--model", default="slang-bilstm-crf")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=["ours", "flair"], help="time one tagger once, and print JSON")
    options = parser.parse_args()
    texts = [line for line in options.file.read_text(encoding="utf-8").split("\n") if line.strip()]
    if len(texts) < 2 * (WARM_UP + SINGLE_CALLS):
        parser.error(f"give at least {2 * (WARM_UP + SINGLE_CALLS)} texts")
    if options.only:
        tag = (
            load_ours(options.model)
            if options.only == "ours"
            else load_flair(texts, options.flair_batch_size, options.by_character)
        )
        print(json.dumps(measure(tag, texts)))
        return

    rounds: dict[str, list[dict[str, float]]] = {"ours": [], "flair": []}
    for _ in range(options.rounds):
        for name, python in (("ours", sys.executable), ("flair", options.flair_python)):
            output = subprocess.check_output([python, __file__, *sys.argv[1:], "--only", name], text=True)
            rounds[name].append(json.loads(output.splitlines()[-1]))
    for mode in ("batched", "one by one"):
        ours, flair = (statistics.median(rates[mode] for rates in rounds[name]) for name in ("ours", "flair"))
        print(f"{mode}: ours {ours:,.0f} texts/s, flair {flair:,.0f} texts/s, {ours / flair:.1f} times")


if __name__ == "__main__":
    main()
