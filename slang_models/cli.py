"""The `slang-models` command."""

import io
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, islice

from transformers.utils.logging import disable_progress_bar

from .checkpoints import CLASSIFIER
from .modeling.limits import check_length
from .pipelines import pipeline
from .readers import DEFAULT_ENCODING, STDIN, read_lines
from .routing import Router
from .writers import Result, escape, format_jsonl, format_label, format_spans

_INTERRUPTED, _PIPE_CLOSED = 130, 141
Annotate = Callable[[Iterable[str]], Iterable[Result]]


def build_parser() -> ArgumentParser:
    shared = ArgumentParser(add_help=False)
    shared.add_argument("texts", nargs="*", metavar="TEXT", help="a text, in quotes; with none, standard input is read")
    shared.add_argument("--input", metavar="FILE", help="a file with one text a line, or - for standard input")
    shared.add_argument("--encoding", default=DEFAULT_ENCODING, help="of the input (default: %(default)s)")
    shared.add_argument("--model", help="a bundled name, folder or Hub id, instead of the bundled models")
    shared.add_argument("--format", choices=["pretty", "jsonl"], default="pretty", help="(default: %(default)s)")

    parser = ArgumentParser(
        prog="slang-models", description="Find slang in English and Japanese, and abuse in Hinglish."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    tag = commands.add_parser("tag", parents=[shared], help="mark the slang in English and Japanese texts")
    tag.add_argument("--threshold", type=float, help="drop the spans that score below this, from 0 to 1")
    tag.set_defaults(load=load_tagger, format_pretty=format_spans, parser=tag)
    moderate = commands.add_parser(
        "moderate", parents=[shared], help="sort Hinglish posts into benign, abusive and hate"
    )
    moderate.set_defaults(load=load_classifier, format_pretty=format_label, parser=moderate)
    return parser


def load_tagger(options: Namespace) -> Annotate:
    load = partial(pipeline, task="token-classification", threshold=options.threshold)
    return Router(load).detect if options.model is None else load(options.model).detect


def load_classifier(options: Namespace) -> Annotate:
    return pipeline(CLASSIFIER if options.model is None else options.model, task="text-classification").moderate


def run(options: Namespace) -> None:
    if options.texts and options.input is not None:
        options.parser.error("give texts or --input, not both")
    for text in options.texts:
        check_length(text)
    path = STDIN if options.input is None else options.input
    texts = iter(options.texts) if options.texts else read_lines(path, options.encoding)
    typing = not options.texts and path == STDIN and sys.stdin.isatty()
    if typing:
        print("Type one text a line. Ctrl-D ends.", file=sys.stderr)
    # Reading first reports a bad file without waiting for the model.
    texts = chain(list(islice(texts, 1)), texts)

    disable_progress_bar()
    annotate = options.load(options)
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    format_line = format_jsonl if options.format == "jsonl" else partial(options.format_pretty, colour=colour)
    for result in chain.from_iterable(annotate([text]) for text in texts) if typing else annotate(texts):
        print(format_line(result))
    sys.stdout.flush()


def main(argv: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        run(options)
    except BrokenPipeError:
        # Python flushes stdout again on exit, which would print a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (OSError, ValueError) as error:
        print(f"slang-models: error: {escape(' '.join(str(error).splitlines()))}", file=sys.stderr)
        return 1
    return 0
