"""What each command does. A command imports torch only once its usage and its first rows have passed."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain, islice, tee
from pathlib import Path
from typing import Any, TypeVar

from .checkpoints import CLASSIFIER, resolve
from .glossary import Glossary, bundled_glossary, read_glossary
from .output import open_output
from .reading.columns import Fields
from .reading.labelled import Names, read_label_rows, read_span_rows
from .reading.streams import STDIN, Source, check_length
from .reading.texts import read_texts
from .report import moderation_page, slang_page
from .routing import Router
from .summaries import summarise_labels, summarise_slang
from .writers import Result, escape, format_csv, format_jsonl, format_pretty

Item = TypeVar("Item")
_TASKS = {"tag": "token-classification", "moderate": "text-classification"}
_FORMAT_OF_EXTENSION = {"csv": "csv", "jsonl": "jsonl", "ndjson": "jsonl"}
_UNWRITTEN = ("tsv", "json", "parquet", "xlsx", "xls", "html")


def annotate(options: Namespace) -> None:
    """`tag` and `moderate`."""
    if options.texts and options.input is not None:
        options.parser.error("give texts or --input, not both")
    extension = Source(options.output or "").extension
    if options.format is None and extension in _UNWRITTEN:
        options.parser.error(f"can't write .{extension}: name a .csv, .jsonl or .txt file, or give --format")
    output_format = options.format or _FORMAT_OF_EXTENSION.get(extension, "pretty")
    for text in options.texts:
        check_length(text)
    source = _source(options)
    typing = not options.texts and source.path == STDIN and sys.stdin.isatty()
    if typing:
        print("Type one text a line. Ctrl-D ends.", file=sys.stderr)

    inputs = [None if options.texts else source.path, getattr(options, "glossary", None)]
    # Excel takes a CSV file with no byte-order mark for the computer's old code page.
    with open_output(options.output, inputs, "utf-8-sig" if output_format == "csv" else "utf-8") as file:
        rows: Iterable[tuple[str, Fields]] = [(text, {}) for text in options.texts] or _started(read_texts(source))
        run = _annotator(options, _own_glossaries(options))
        for_texts, for_columns = tee(rows)
        texts = (text for text, _ in for_texts)
        results = chain.from_iterable(run([text]) for text in texts) if typing else run(texts)
        pairs = zip(
            results if options.texts or file.isatty() else _progress(results),
            (row[1] for row in for_columns),
            strict=True,
        )
        if output_format == "csv":
            lines = format_csv(pairs, for_terminal=file is sys.stdout or file.isatty())
        elif output_format == "jsonl":
            lines = (format_jsonl(*pair) for pair in pairs)
        else:
            colour = file.isatty() and not os.environ.get("NO_COLOR")
            lines = (format_pretty(result, colour=colour) for result, _ in pairs)
        file.writelines(f"{line}\n" for line in lines)


def report(options: Namespace) -> None:
    source = _source(options)
    with open_output(options.output, [source.path, options.glossary]) as file:
        texts, glossary_of = _started(text for text, _ in read_texts(source)), _own_glossaries(options)
        results = _progress(_annotator(options, glossary_of)(texts))
        head, name = list(islice(results, 1)), Path(str(source)).name
        if not head:
            raise ValueError(f"{source} has no texts.")
        if "label" in head[0]:
            file.write(moderation_page(summarise_labels(chain(head, results)), name))
        else:
            summary = summarise_slang(chain(head, results), lambda language, word: glossary_of(language).look_up(word))
            file.write(slang_page(summary, name))


def evaluate(options: Namespace) -> None:
    source = _source(options)
    with open_output(options.mistakes or os.devnull, [source.path]) as file:
        model = _load(options, options.model)
        from .evaluation import describe_evaluation, evaluate_classifier, evaluate_tagger

        if model.task == _TASKS["tag"]:
            rows = read_span_rows(source, Names(model.network.scheme.types))
            scores, mistakes = evaluate_tagger(model, rows)
        else:
            rows = read_label_rows(source, Names(model.model.config.labels, closed=True))
            scores, mistakes = evaluate_classifier(model, rows)
        file.writelines(f"{json.dumps(row, ensure_ascii=file.isatty())}\n" for row in mistakes)
    scores = {"rows": len(rows), **scores}
    print(
        json.dumps(scores, indent=2)
        if options.format == "json"
        else "\n".join(map(escape, describe_evaluation(scores)))
    )


def push(options: Namespace) -> None:
    from .publishing.hub import Destination

    destination = Destination(options.repo_id, private=not options.public)
    destination.check()
    from .publishing.models import push_model

    print(push_model(options.model, destination))


def push_corpus(options: Namespace) -> None:
    from .publishing import corpora, hub

    destination = hub.Destination(options.repo_id, private=not options.public)
    print(corpora.push_corpus(options.language, options.config, destination, options.data_dir))


def vectors(options: Namespace) -> None:
    from .publishing.vectors import write_vectors

    with open_output(options.output, []) as file:
        write_vectors(options.model, file)


def _source(options: Namespace) -> Source:
    return Source(
        STDIN if options.input is None else options.input, options.encoding, options.input_format, options.text_column
    )


def _started(items: Iterator[Item]) -> Iterator[Item]:
    """Reading the first item reports a bad file without waiting for the model."""
    return chain(list(islice(items, 1)), items)


def _own_glossaries(options: Namespace) -> Callable[[str], Glossary]:
    """The glossary of each language."""
    if not getattr(options, "glossary", None):
        return bundled_glossary
    entries = read_glossary(options.glossary)
    return cache(lambda language: Glossary(entries, bundled_glossary(language)))


def _annotator(
    options: Namespace, glossary_of: Callable[[str], Glossary]
) -> Callable[[Iterable[str]], Iterable[Result]]:
    def load(name: str) -> Callable[[Iterable[str]], Iterable[Result]]:
        model = _load(options, name)
        if model.task == _TASKS["moderate"]:
            return model.moderate
        wanted = not getattr(options, "no_meanings", False)
        return partial(model.detect, glossary=glossary_of(model.language) if wanted else None)

    name = options.model or (CLASSIFIER if options.command == "moderate" else None)
    return Router(load) if name is None else load(name)


def _load(options: Namespace, name: str) -> Any:
    resolve(name)
    import torch
    from transformers.utils.logging import disable_progress_bar

    from .pipelines import pipeline

    disable_progress_bar()
    settings: dict[str, Any] = {}
    if getattr(options, "threshold", None) is not None:
        settings = {"task": _TASKS["tag"], "threshold": options.threshold}
    if options.device is not None:
        try:
            settings["device"] = torch.empty(0, device=options.device).device
        except (RuntimeError, AssertionError) as error:
            raise ValueError(f"--device {options.device} is not available: {error}") from error
    return pipeline(name, **{"task": _TASKS.get(options.command)} | settings)


def _progress(results: Iterable[Item]) -> Iterator[Item]:
    """A count on stderr once the work has taken a while. A log gets fewer updates than a terminal."""
    from tqdm import tqdm

    interval = 0.5 if sys.stderr.isatty() else 15
    # The clock starts at the first result, as loading the model is no sign of long work.
    results = _started(iter(results))
    return iter(tqdm(results, unit=" texts", unit_scale=True, delay=max(interval, 2), mininterval=interval))
