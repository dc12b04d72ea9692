"""The `slang-models` command: its options and exit statuses. `commands` does the work."""

import io
import logging
import os
import signal
import sys
import warnings
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from typing import Any

from wrapt import register_post_import_hook

from ..glossary.entries import KINDS
from ..modeling.abuse.featurizer import SPAN_TYPES
from ..reading.dates import ORDERS
from ..reading.streams import DEFAULT_ENCODING
from ..reading.texts import FORMATS
from ..reports.periods import PERIODS
from ..reports.plain_text import one_line
from . import commands, counting

_INTERRUPTED, _PIPE_CLOSED, _TERMINATED = 130, 141, 143
_MODEL = "a bundled name, a folder or a Hub id"


class _Notice(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return f"slang-models: {one_line(record.getMessage())}"


def probability(text: str) -> float:
    if not 0 <= (value := float(text)) <= 1:
        raise ArgumentTypeError("must be between 0 and 1")
    return value


def listed(text: str) -> list[str]:
    return [item for item in map(str.strip, text.split(",")) if item]


def listed_kinds(text: str) -> list[str]:
    if not (chosen := listed(text)):
        raise ArgumentTypeError("must name one or more")
    return chosen


def build_parser() -> ArgumentParser:
    reading, running, tagging, annotating, tallying, publishing = (ArgumentParser(add_help=False) for _ in range(6))
    reading.add_argument("--text-column", metavar="NAME", help="the column of texts, or a dotted path in JSON")
    reading.add_argument("--input-format", choices=[*FORMATS, "conll"], help="instead of the file's extension")
    reading.add_argument("--encoding", default=DEFAULT_ENCODING, help="of the input (default: %(default)s)")
    running.add_argument("--device", help="such as cuda (default: the CPU; for a transformer, any GPU)")
    tagging.add_argument("--threshold", type=probability, help="drop the spans that score below this, from 0 to 1")
    tagging.add_argument("--glossary", metavar="FILE", help="a table of your own terms, to find and explain")
    tagging.add_argument("--ignore", metavar="TERMS", type=listed, action="extend", help="never spans, as in Lit,goat")
    kinds = f"keep only these, of {','.join(KINDS)}; for abuse, of {','.join(SPAN_TYPES)}"
    tagging.add_argument("--kinds", metavar="KINDS", type=listed_kinds, action="extend", help=kinds)
    annotating.add_argument("texts", nargs="*", metavar="TEXT", help="in quotes; with none, standard input is read")
    annotating.add_argument(
        "--input", metavar="FILE", help=f"{', '.join(FORMATS)}, also as .gz or .zst; - is standard input"
    )
    annotating.add_argument("--model", help=f"{_MODEL}, instead of the bundled models")
    annotating.add_argument("--output", metavar="FILE", help="instead of standard output")
    formats = ["pretty", "jsonl", "csv", "label-studio"]
    annotating.add_argument("--format", choices=formats, help="(default: by --output, or pretty)")
    annotating.add_argument("--no-meanings", action="store_true", help="leave the meanings out")
    tallying.add_argument("input", metavar="FILE")
    tallying.add_argument("--date-column", metavar="NAME", help="count by period")
    tallying.add_argument("--group-column", metavar="NAME", help="count by group, such as community or author")
    tallying.add_argument("--period", choices=PERIODS, help="(default: month; in a report, what suits the dates)")
    tallying.add_argument("--date-order", choices=ORDERS, help="for dates such as 01/02/2024, if none shows the order")
    tallying.add_argument("--no-mask", action="store_true", help="show swearing and slurs in examples")
    publishing.add_argument("--public", action="store_true", help="needed to make, or to write to, a public repository")
    publishing.add_argument("--revision", metavar="BRANCH", help="the branch to write to (default: main)")

    parser = ArgumentParser(
        prog="slang-models", description="Find slang in English and Japanese, and abuse in Hinglish."
    )
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, run: Any, summary: str, *parents: ArgumentParser) -> ArgumentParser:
        command = subparsers.add_parser(name, parents=parents, help=summary, description=f"{summary.capitalize()}.")
        command.set_defaults(run=run, parser=command)
        return command

    add("tag", commands.annotate, "mark and explain slang", annotating, reading, tagging, running)
    add("normalize", commands.annotate, "put slang in plain words", annotating, reading, tagging, running)
    add("moderate", commands.annotate, "flag abuse, and show why", annotating, reading, tagging, running)

    terms = add("terms", counting.terms, "write a table of a file's terms", tallying, reading, tagging, running)
    terms.add_argument("--output", metavar="FILE", help="instead of standard output")
    terms.add_argument("--candidates", metavar="FILE", help="also write likely new slang, as a glossary to fill in")
    terms.add_argument("--format", choices=["csv", "jsonl"], help="(default: by the file's name, or csv)")
    terms.add_argument("--model", help=f"{_MODEL}, instead of the bundled models")

    report = add("report", counting.report, "write a web page about a file", tallying, reading, tagging, running)
    report.add_argument("--output", metavar="FILE", default="report.html", help="(default: %(default)s)")
    report.add_argument("--model", help=f"{_MODEL}; hinglish-abuse-lstm gives a report for moderators")

    evaluate = add("evaluate", commands.evaluate, "score a model on labelled rows", reading, tagging, running)
    evaluate.add_argument("model", metavar="MODEL", help=_MODEL)
    evaluate.add_argument("input", metavar="FILE")
    evaluate.add_argument("--mistakes", metavar="FILE", help="write the rows that the model got wrong, as JSONL")
    evaluate.add_argument("--format", choices=["pretty", "json"], default="pretty", help="(default: %(default)s)")

    push = add("push", commands.push, "publish a model", publishing)
    push.add_argument("model", metavar="MODEL", help="a bundled name or a folder")
    push.add_argument("repo_id", metavar="REPO_ID", help="such as user/slang-bilstm-crf")

    corpus = add("push-corpus", commands.push_corpus, "publish a corpus, where its licences allow", publishing)
    corpus.add_argument("language", choices=["english", "japanese", "hinglish"])
    corpus.add_argument("config", metavar="CONFIG", help="such as social")
    corpus.add_argument("repo_id", metavar="REPO_ID")
    corpus.add_argument("--data-dir", help="a folder with the sources' files, to read instead of downloading them")

    export = add("export", commands.export, "let a model run without torch, by adding its graph to its folder")
    export.add_argument("model", metavar="MODEL", help="a folder")

    vectors = add("vectors", commands.vectors, "write a model's word vectors in word2vec's text format")
    vectors.add_argument("model", metavar="MODEL", help=_MODEL)
    vectors.add_argument("--output", metavar="FILE", help="instead of standard output")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # They are about styles and extensions, which are not read.
    warnings.filterwarnings("ignore", module="openpyxl")
    register_post_import_hook(lambda module: module.disable_progress_bar(), "transformers.utils.logging")
    notices = logging.StreamHandler()
    notices.setFormatter(_Notice())
    logging.getLogger("slang_models").addHandler(notices)
    # As an exception, the signal lets an unfinished output file be closed.
    previous = signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))
    try:
        options.run(options)
    except BrokenPipeError:
        # Python flushes stdout again on exit, which would print a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (OSError, ValueError) as error:
        print(f"slang-models: error: {one_line(error)}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:
        print(f"slang-models: error: This needs {error.name}, which the full install has.", file=sys.stderr)
        return 1
    finally:
        signal.signal(signal.SIGTERM, previous)
        logging.getLogger("slang_models").removeHandler(notices)
    return 0
