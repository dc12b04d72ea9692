"""What each command does. A command loads a model only once its usage and its first rows have passed."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from ..checkpoints import CLASSIFICATION, CLASSIFIER, TAGGING, resolve
from ..inference.batching import chunks
from ..inference.choosing import checked_kinds
from ..inference.loading import load
from ..inference.results import Result
from ..inference.tagger import Detector, Tagger
from ..modeling.abuse.harm import span_labels
from ..modeling.text.limits import check_length
from ..reading.columns import Fields
from ..reading.labelled import Names, read_post_rows, read_span_rows
from ..reading.streams import STDIN, Source
from ..reading.texts import read_texts
from ..reports.plain_text import escape
from ..reports.summaries import summarise_labels, summarise_slang
from .live_input import Chunk, LiveChunks
from .output import open_output
from .writers import CsvFormatter, format_jsonl, format_pretty

_TASKS = {"tag": TAGGING, "moderate": CLASSIFICATION}
_CONTROLS = ("threshold", "glossary", "ignore", "kinds")
_FORMAT_OF_EXTENSION = {"csv": "csv", "jsonl": "jsonl", "ndjson": "jsonl"}
_UNWRITTEN = ("tsv", "json", "parquet", "xlsx", "xls", "ods", "html", "htm", "xml", "pdf", "docx", "zip", "bz2", "xz")


def annotate(options: Namespace) -> None:
    """`tag` and `moderate`."""
    if options.texts and options.input is not None:
        options.parser.error("give texts or --input, not both")
    extension = Source(options.output or "").extension
    if options.format is None and extension in _UNWRITTEN:
        options.parser.error(f"can't write .{extension}: name a .csv, .jsonl or .txt file, or give --format")
    output_format = options.format or _FORMAT_OF_EXTENSION.get(extension, "pretty")
    given: Chunk = [(check_length(text), {}) for text in options.texts]
    source = _source(options)
    if not given and source.path == STDIN and sys.stdin.isatty():
        print("Type one text a line. Ctrl-D ends.", file=sys.stderr)

    inputs = [None if given else source.path, getattr(options, "glossary", None)]
    # Excel takes a CSV file with no byte-order mark for the computer's old code page.
    with open_output(options.output, inputs, "utf-8-sig" if output_format == "csv" else "utf-8") as file:
        row_chunks = [given] if given else _read_chunks(source)
        run, format_lines = _annotator(options), _formatter(output_format, file)
        is_empty = True
        for rows in row_chunks if file.isatty() else _progress(row_chunks):
            texts, columns = zip(*rows, strict=True)
            try:
                file.writelines(f"{line}\n" for line in format_lines(zip(run(texts), columns, strict=True)))
            finally:
                file.flush()
            is_empty = False
        if is_empty and file is not sys.stdout:
            raise ValueError(f"{source} has no texts, so {options.output} was not written.")


def report(options: Namespace) -> None:
    from ..reports.pages import moderation_page, slang_page

    if Source(options.output).extension not in ("html", "htm", ""):
        options.parser.error(f"a report is a web page: name a .html file, not {options.output}")
    source, failure = _source(options), None
    with open_output(options.output, [source.path, options.glossary]) as file:
        row_chunks, run = _read_chunks(source), _annotator(options)

        def results_until_a_bad_row() -> Iterator[Result]:
            nonlocal failure
            try:
                for rows in _progress(row_chunks):
                    yield from run([text for text, _ in rows])
            except ValueError as error:
                failure = error

        results = results_until_a_bad_row()
        head, name = list(islice(results, 1)), Path(str(source)).name
        if not head:
            raise failure or ValueError(f"{source} has no texts.")
        if "label" in head[0]:
            file.write(moderation_page(summarise_labels(chain(head, results)), name))
        else:
            file.write(slang_page(summarise_slang(chain(head, results)), name))
        file.flush()
        if failure:
            raise failure


def evaluate(options: Namespace) -> None:
    if (extension := Source(options.mistakes or "").extension) in {"csv", *_UNWRITTEN} - {"json"}:
        options.parser.error(f"can't write .{extension}: name a .jsonl file")
    source = _source(options)
    with open_output(options.mistakes or os.devnull, [source.path, options.glossary]) as file:
        model = _load(options, options.model)
        from ..evaluation.mistakes import describe_evaluation, evaluate_tagger
        from ..evaluation.moderation import describe_thresholds, evaluate_classifier
        from ..training.label_checks import check_offsets

        if isinstance(model, Tagger):
            rows = read_span_rows(source, Names(model.model.scheme.types))
            check_offsets(rows, model.featurizer.word_offsets)
            scores, mistakes = evaluate_tagger(model, rows)
        else:
            rows = read_post_rows(source, Names(model.labels, closed=True), types=span_labels(model.model.config))
            check_offsets(rows, model.featurizer.word_offsets)
            scores, mistakes = evaluate_classifier(model, rows)
        file.writelines(f"{json.dumps(row, ensure_ascii=file.isatty())}\n" for row in mistakes)
    scores = {"rows": len(rows), **scores}
    lines = [*describe_evaluation(scores), *(describe_thresholds(scores) if "thresholds" in scores else ())]
    print(json.dumps(scores, indent=2) if options.format == "json" else "\n".join(map(escape, lines)))


def push(options: Namespace) -> None:
    from ..publishing import hub, models

    destination = hub.Destination(options.repo_id, private=not options.public, branch=options.revision)
    print(models.push_model(options.model, destination))


def push_corpus(options: Namespace) -> None:
    from ..publishing import corpora, hub

    destination = hub.Destination(options.repo_id, private=not options.public, branch=options.revision)
    print(corpora.push_corpus(options.language, options.config, destination, options.data_dir))


def export(options: Namespace) -> None:
    if not (folder := Path(resolve(options.model))).is_dir():
        raise ValueError(f"{options.model} is not a folder. Download it first, with `hf download --local-dir`.")
    from ..publishing.export import export_graph

    print(export_graph(folder))


def vectors(options: Namespace) -> None:
    from ..publishing.vectors import write_vectors

    with open_output(options.output, []) as file:
        write_vectors(options.model, file)


def _source(options: Namespace) -> Source:
    return Source(
        STDIN if options.input is None else options.input, options.encoding, options.input_format, options.text_column
    )


def _read_chunks(source: Source) -> Iterable[Chunk]:
    if source.path == STDIN or Path(source.path).is_fifo():
        return LiveChunks(read_texts(source))
    # Reading the first chunk reports a bad file without waiting for the model.
    row_chunks = chunks(read_texts(source))
    return chain(list(islice(row_chunks, 1)), row_chunks)


def _formatter(output_format: str, file: TextIO) -> Callable[[Iterable[tuple[Result, Fields]]], Iterable[str]]:
    if output_format == "csv":
        return CsvFormatter(for_terminal=file is sys.stdout or file.isatty())
    if output_format == "jsonl":
        return lambda pairs: (format_jsonl(*pair) for pair in pairs)
    colour = file.isatty() and not os.environ.get("NO_COLOR")
    return lambda pairs: (format_pretty(result, colour=colour) for result, _ in pairs)


def _annotator(options: Namespace) -> Callable[[Collection[str]], Iterable[Result]]:
    model = _load(options, options.model or (CLASSIFIER if options.command == "moderate" else None))
    run = model.detect if isinstance(model, Detector) else model.moderate
    return lambda texts: run(texts, meanings=not getattr(options, "no_meanings", False))


def _load(options: Namespace, name: str | None) -> Any:
    given = {key: value for key in _CONTROLS if (value := getattr(options, key, None)) is not None}
    if "kinds" in given and (name is None or options.command == "tag"):
        try:
            checked_kinds(given["kinds"])
        except ValueError as error:
            options.parser.error(str(error))
    return load(name, task=_TASKS.get(options.command), device=options.device, **given)


def _progress(row_chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """A count on stderr once the work has taken a while. A log gets fewer updates than a terminal."""
    from tqdm import tqdm

    interval = 0.5 if sys.stderr.isatty() else 15
    with tqdm(unit=" texts", unit_scale=True, delay=max(interval, 2), mininterval=interval) as count:
        for rows in row_chunks:
            yield rows
            count.update(len(rows))
