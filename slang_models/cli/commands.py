"""What each command does. A command loads a model only once its usage and its first rows have passed."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any, TextIO

from ..checkpoints import CLASSIFIER, resolve
from ..inference.results import Result
from ..inference.tagger import Detector, Tagger
from ..modeling.abuse.harm import span_labels
from ..modeling.text.limits import check_length
from ..reading.columns import Fields
from ..reading.labelled import Names, read_post_rows, read_span_rows
from ..reading.streams import STDIN, Source
from ..reading.texts import read_texts
from ..reports.plain_text import escape, normalized
from .live_input import Chunk
from .output import open_output
from .running import UNWRITTEN, answers, format_of, load_model, read_chunks, source_of
from .writers import CsvFormatter, TaskFormatter, format_jsonl, format_pretty


def annotate(options: Namespace) -> None:
    """`tag`, `normalize` and `moderate`."""
    if options.texts and options.input is not None:
        options.parser.error("give texts or --input, not both")
    output_format = format_of(options, options.output, "pretty")
    given: Chunk = [(check_length(text), {}) for text in options.texts]
    source = source_of(options)
    if not given and source.path == STDIN and sys.stdin.isatty():
        print("Type one text a line. Ctrl-D ends.", file=sys.stderr)

    inputs = [None if given else source.path, getattr(options, "glossary", None)]
    # Excel takes a CSV file with no byte-order mark for the computer's old code page.
    with open_output(options.output, inputs, "utf-8-sig" if output_format == "csv" else "utf-8") as file:
        row_chunks = [given] if given else read_chunks(source, read_texts(source))
        model = load_model(options, options.model or (CLASSIFIER if options.command == "moderate" else None))
        run, format_lines = _annotator(options, model), _formatter(output_format, file)
        # A formatter that keeps nothing between rows can run in the workers.
        is_late, is_empty = isinstance(format_lines, CsvFormatter | TaskFormatter), True

        def work(rows: Chunk) -> list[Any]:
            texts, columns = zip(*rows, strict=True)
            pairs = zip(run(texts), columns, strict=True)
            return list(pairs) if is_late else ["\n".join(format_lines(pairs))]

        try:
            for part in answers(work, row_chunks, model, counted=not file.isatty()):
                file.writelines(f"{line}\n" for line in (format_lines(part) if is_late else part))
                file.flush()
                is_empty = False
        finally:
            file.write(format_lines.end() if isinstance(format_lines, TaskFormatter) else "")
            file.flush()
        if is_empty and file is not sys.stdout:
            raise ValueError(f"{source} has no texts, so {options.output} was not written.")


def evaluate(options: Namespace) -> None:
    if (extension := Source(options.mistakes or "").extension) in {"csv", *UNWRITTEN} - {"json"}:
        options.parser.error(f"can't write .{extension}: name a .jsonl file")
    source = source_of(options)
    with open_output(options.mistakes or os.devnull, [source.path, options.glossary]) as file:
        model = load_model(options, options.model)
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


def _formatter(output_format: str, file: TextIO) -> Callable[[Iterable[tuple[Result, Fields]]], Iterable[str]]:
    if output_format == "csv":
        return CsvFormatter(for_terminal=file is sys.stdout or file.isatty())
    if output_format == "label-studio":
        return TaskFormatter()
    if output_format == "jsonl":
        return lambda pairs: (format_jsonl(*pair) for pair in pairs)
    colour = file.isatty() and not os.environ.get("NO_COLOR")
    return lambda pairs: (format_pretty(result, colour=colour) for result, _ in pairs)


def _annotator(options: Namespace, model: Any) -> Callable[[Collection[str]], Iterable[Result]]:
    if options.command == "normalize":
        return lambda texts: (
            {**result, "normalized": normalized(result)}
            for result in model.detect(texts, meanings=not options.no_meanings, plain=True)
        )
    run = model.detect if isinstance(model, Detector) else model.moderate
    return lambda texts: run(texts, meanings=not options.no_meanings)
