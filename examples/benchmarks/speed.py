"""Time every interface, and the peers, in turns on the same texts, from raw strings to finished results.

flair needs transformers 4, so it and spaCy run in an environment of their own:

    python -m venv .venv-peers && .venv-peers/bin/pip install flair spacy
    python examples/benchmarks/speed.py --peers-python .venv-peers/bin/python
"""

import json
import os
import random
import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from systems import save_tfidf

from slang_models import load_corpus
from slang_models.data_builders.files import SourceFiles
from slang_models.data_builders.own_labels import unlabelled
from slang_models.data_builders.sources.open2ch import read_open2ch
from slang_models.data_builders.sources.social_media import read_goemotions, read_tweeteval
from slang_models.modeling.text.limits import MAX_TEXT_LENGTH

TEXTS = 11_200
MEASURE = Path(__file__).resolve().with_name("measure.py")
CLI = [sys.executable, "-m", "slang_models"]
WATCHER = MEASURE.with_name("watch.py")


def save(name: str, lines: Iterable[str]) -> str:
    Path(name).write_text("\n".join(lines), encoding="utf-8")
    return name


def comments(options: Namespace) -> list[str]:
    """GoEmotions comments that have no labels, from the end of the corpus."""
    return unlabelled("en", read_goemotions(SourceFiles(options.data_dir)))[::-1]


def posts(options: Namespace) -> list[str]:
    return random.Random(1).sample(unlabelled("ja", read_open2ch(SourceFiles(options.data_dir))), TEXTS)


def run(command: list[str], sampled_every: float = 1) -> tuple[str, float, float]:
    """The last line of output, the seconds and the peak megabytes. Sampling those slows a short run."""
    start = time.perf_counter()
    done = subprocess.run([sys.executable, WATCHER, str(sampled_every), *command], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    *_, last_line, megabytes = ["", *done.stdout.splitlines()]
    return last_line, time.perf_counter() - start, float(megabytes)


def measure(options: Namespace, runs: dict[str, tuple[str, str]], rounds: int) -> dict[str, dict[str, float]]:
    """The median of each figure, for each system's mode and file. A name may have a note after a colon."""
    results: dict[str, list[dict[str, float]]] = {name: [] for name in runs}
    for _ in range(rounds):
        for name, (mode, file) in runs.items():
            python = options.peers_python if "flair" in name or name == "spaCy" else sys.executable
            results[name].append(json.loads(run([python, str(MEASURE), name.partition(":")[0], mode, file], 3600)[0]))
    return {name: {key: median(one[key] for one in own) for key in own[0]} for name, own in results.items()}


def compare(options: Namespace, runs: dict[str, tuple[str, str]]) -> Iterator[str]:
    """Texts a second, and the first system's rate over each other's."""
    results = measure(options, runs, options.rounds)
    first = next(iter(results.values()))
    for name, rates in results.items():
        figures = (
            f"{mode} {rate:,.0f}/s" + ("" if rates is first else f" (the first is {first[mode] / rate:.2f} times)")
            for mode, rate in rates.items()
        )
        yield f"{name}: {', '.join(figures)}"


def ours(model: str) -> tuple[str, str]:
    return f"load, {model}", f"pipeline, {model}"


def english(options: Namespace) -> Iterator[str]:
    texts = comments(options)
    runs = dict.fromkeys(
        ("load()", *ours("slang-bilstm-crf"), "flair", "spaCy"), ("both", save("en.txt", texts[:TEXTS]))
    )
    return compare(options, runs | {"roberta-base": ("batched", save("few.txt", texts[:1400]))})


def other_texts(options: Namespace) -> Iterator[str]:
    """Tweets, which have more slang and more rare words than comments, and long posts of 20 comments each."""
    texts, generator = comments(options), random.Random(1)
    kinds = {
        "tweets": generator.sample(unlabelled("en", read_tweeteval(SourceFiles(options.data_dir))), TEXTS),
        "long posts": [" ".join(generator.sample(texts, 20)) for _ in range(TEXTS // 5)],
    }
    for kind, own in kinds.items():
        names = (f"{name}: {kind}" for name in (*ours("slang-bilstm-crf"), "flair"))
        yield from compare(options, dict.fromkeys(names, ("both", save("en.txt", own))))


def japanese(options: Namespace) -> Iterator[str]:
    file = save("ja.txt", posts(options))
    return compare(options, dict.fromkeys((*ours("slang-ja-elmo-crf"), "flair by character"), ("both", file)))


def hinglish(options: Namespace) -> Iterator[str]:
    corpus = {split: rows.to_list() for split, rows in load_corpus("hinglish", data_dir=options.data_dir).items()}
    save_tfidf({split: rows[::4] for split, rows in corpus.items()})
    texts = random.Random(1).sample([row["text"] for row in corpus["test"]], TEXTS)
    return compare(options, dict.fromkeys((*ours("hinglish-abuse-lstm"), "TF-IDF"), ("both", save("hi.txt", texts))))


def glossary(options: Namespace) -> Iterator[str]:
    files = {
        "slang-bilstm-crf": save("en.txt", comments(options)[:TEXTS]),
        "slang-ja-elmo-crf": save("ja.txt", posts(options)),
    }
    for model, file in files.items():
        yield from compare(options, dict.fromkeys((f"large glossary, {model}", f"load, {model}"), ("both", file)))


def stock(options: Namespace) -> Iterator[str]:
    file = save("en.txt", comments(options)[:4200])
    return compare(options, dict.fromkeys(("stock pipeline, ours", "stock pipeline, trivial model"), ("batched", file)))


def mixed_lines(options: Namespace, count: int) -> Iterator[str]:
    """Each line joins the first half of one comment or tweet to the second half of another."""
    texts = [
        text.split() for text in comments(options) + unlabelled("en", read_tweeteval(SourceFiles(options.data_dir)))
    ]
    generator = random.Random(1)
    pairs = (generator.choices(texts, k=2) for _ in range(count))
    return (" ".join(one[: len(one) // 2] + other[len(other) // 2 :]) for one, other in pairs)


def million(options: Namespace) -> Iterator[str]:
    file = save("million.txt", mixed_lines(options, 1_000_000))
    rates = measure(options, {"load()": ("stream", file), "load(): one core": ("stream on one core", file)}, 1)
    in_python, on_one_core = (own["batched"] for own in rates.values())
    _, seconds, megabytes = run([*CLI, "tag", "--input", file, "--output", "million.jsonl"])
    yield f"load(): {in_python:,.0f}/s, {in_python / on_one_core:.2f} times its {on_one_core:,.0f}/s on one core"
    yield f"command, with its start: {1e6 / seconds:,.0f}/s ({1e6 / seconds / in_python:.0%}), {megabytes:,.0f} MB"


def commands(options: Namespace) -> Iterator[str]:
    """Beside `tag`, with their start, on posts of three years in 100 groups. More rows should take no more memory."""
    by = ["in.jsonl", "--date-column", "date", "--group-column", "group"]
    arguments = {name: ["--input", "in.jsonl", "--output", "out.jsonl"] for name in ("tag", "normalize")}
    arguments |= {"terms": [*by, "--output", "out.csv", "--candidates", "new.csv"], "report": by}
    draw = random.Random(1).randrange
    for count in 100_000, 400_000:
        rows = (
            {"text": text, "date": 16 * 10**8 + draw(10**8), "group": draw(100)} for text in mixed_lines(options, count)
        )
        save("in.jsonl", map(json.dumps, rows))
        costs = {name: run([*CLI, name, *own])[1:] for name, own in arguments.items()}
        for name, (seconds, megabytes) in costs.items():
            rate = f"{count / seconds:,.0f}/s ({costs['tag'][0] / seconds:.0%})"
            yield f"{name}, {count:,} rows: {rate}, {megabytes:.0f} MB"


def cold_start(options: Namespace) -> Iterator[str]:
    starts = {"command": [*CLI, "tag", "that party was lit"], "import torch": [sys.executable, "-c", "import torch"]}
    rounds = [[run(command)[1:] for command in starts.values()] for _ in range(3 * options.rounds)]
    for name, own in zip(starts, zip(*rounds, strict=True), strict=True):
        yield "{}: {:.2f} s, {:.0f} MB".format(name, *map(median, zip(*own, strict=True)))


def long_text(options: Namespace) -> Iterator[str]:
    """One text at the limit. Each emoji is a token, so that text has the most."""
    texts = {
        "English": " ".join(comments(options)),
        "Japanese": " ".join(posts(options) * 9),
        "emoji": "".join(random.Random(1).choices("😀😂🔥💀", k=MAX_TEXT_LENGTH)),
    }
    files = {name: save(f"{name}.txt", [text[:MAX_TEXT_LENGTH]]) for name, text in texts.items()}
    runs = {f"load(): {name}": ("long", file) for name, file in files.items()}
    runs |= {f"pipeline, slang-bilstm-crf: {name}": ("long", files[name]) for name in ("English", "emoji")}
    runs |= {"pipeline, slang-ja-elmo-crf: Japanese": ("long", files["Japanese"])}
    for name, cost in measure(options, runs, 1).items():
        yield f"{name}: {cost['seconds']:.1f} s, {cost['megabytes']:.0f} MB more"


def training(options: Namespace) -> Iterator[str]:
    rows = load_corpus("english", data_dir=options.data_dir)["train"].select(range(6200))
    file = save("rows.jsonl", map(json.dumps, rows))
    return compare(options, dict.fromkeys(("training, ours", "training, flair"), ("batched", file)))


def gpu(options: Namespace) -> Iterator[str]:
    """The English model on a GPU, and on that machine's processor."""
    file = save("en.txt", comments(options))
    return compare(options, dict.fromkeys(("pipeline on a GPU", *ours("slang-bilstm-crf")), ("both", file)))


PARTS: dict[str, Callable[[Namespace], Iterator[str]]] = {
    part.__name__: part
    for part in (
        english,
        other_texts,
        japanese,
        hinglish,
        glossary,
        stock,
        million,
        commands,
        cold_start,
        long_text,
        training,
        gpu,
    )
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS)[:-1], help="(default: all but gpu)")
    parser.add_argument("--peers-python", type=os.path.abspath, default=sys.executable)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--data_dir", type=os.path.abspath, help="a folder with the sources' files")
    options, home = parser.parse_args(), Path.cwd()
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in options.parts:
            print(f"{name}:", *PARTS[name](options), sep="\n  ", flush=True)
        os.chdir(home)


if __name__ == "__main__":
    main()
