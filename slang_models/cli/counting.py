"""`terms` and `report`: the commands that count a file's results instead of writing each."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from ..glossary.own import Glossaries
from ..inference.tagger import Detector
from ..reading.dated_texts import read_dated_texts
from ..reading.dates import DateReader
from ..reading.streams import Source
from ..reports.lines import csv_table, json_line
from ..reports.masking import Mask
from ..reports.moderation import LabelSummary
from ..reports.tables import CANDIDATE_COLUMNS, candidate_rows, term_columns, term_rows
from ..reports.tally import Tally
from ..reports.trends import Trends
from .live_input import Chunk
from .output import open_output
from .running import answers, format_of, load_model, read_chunks, source_of


def terms(options: Namespace) -> None:
    paths = [options.output, options.candidates or os.devnull]
    formats = [format_of(options, path, "csv") for path in paths]
    if options.candidates and Path(paths[0] or "-").resolve() == Path(paths[1]).resolve():
        options.parser.error("--output and --candidates must be two files")
    inputs, encodings = [options.input, options.glossary], ["utf-8-sig" if own == "csv" else "utf-8" for own in formats]
    tally = Tally(DateReader(options.date_order), options.period or "month", crossed=True)
    with (
        open_output(paths[0], inputs, encodings[0]) as table,
        open_output(paths[1], inputs, encodings[1]) as new,
        _counted(options, tally, suspects=bool(options.candidates)) as (model, _),
    ):
        columns = term_columns(by_period=bool(options.date_column), by_group=bool(options.group_column))
        _write(table, formats[0], columns, term_rows(tally))
        if options.candidates:
            rows = candidate_rows(Trends(tally).candidates(), _mask(options, model))
            _write(new, formats[1], CANDIDATE_COLUMNS, rows)


def report(options: Namespace) -> None:
    from ..reports.pages import moderation_page, slang_page

    if Source(options.output).extension not in ("html", "htm", ""):
        options.parser.error(f"a report is a web page: name a .html file, not {options.output}")
    tally, name = Tally(DateReader(options.date_order), options.period), Path(str(source_of(options))).name
    with (
        open_output(options.output, [options.input, options.glossary]) as file,
        _counted(options, tally, suspects=True) as (model, summary),
    ):
        file.write(
            slang_page(tally, _mask(options, model), name) if summary is tally else moderation_page(summary, name)
        )
        file.flush()


@contextmanager
def _counted(options: Namespace, tally: Tally, *, suspects: bool) -> Iterator[tuple[Any, Any]]:
    """The model, and the tally or a classifier's summary. A bad row is raised once the rows before it are written."""
    if not options.date_column and (options.period or options.date_order):
        options.parser.error("--period and --date-order need --date-column")
    source, failure = source_of(options), None
    row_chunks = read_chunks(source, read_dated_texts(source, options.date_column, options.group_column, tally.dates))
    model = load_model(options, options.model)
    summary = tally if isinstance(model, Detector) else LabelSummary(tally)
    run, asked = (model.detect, {"suspects": suspects}) if summary is tally else (model.moderate, {})

    def with_origins(rows: Chunk) -> list[tuple[Any, Any]]:
        texts, origins = zip(*rows, strict=True)
        return list(zip(run(texts, meanings=True, **asked), origins, strict=True))

    try:
        for result, origin in chain.from_iterable(answers(with_origins, row_chunks, model)):
            summary.add(result, origin)
    except ValueError as error:
        failure = error
    if not tally.text_count:
        raise failure or ValueError(f"{source} has no texts.")
    try:
        tally.finish()
    except ValueError as error:
        raise failure or error from None
    yield model, summary
    if failure:
        raise failure


def _mask(options: Namespace, model: Detector) -> Mask:
    return Mask(model.options.get("glossary") or Glossaries(), is_on=not options.no_mask)


def _write(file: TextIO, output_format: str, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    lines = csv_table(columns, rows, for_terminal=file is sys.stdout or file.isatty())
    if output_format == "jsonl":
        lines = (json_line({name: row.get(name) for name in columns}) for row in rows)
    file.writelines(f"{line}\n" for line in lines)
    file.flush()
