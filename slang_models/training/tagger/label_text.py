"""Have a teacher label all the English text that has no labels, for a recipe's `teacher_labels`."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from ...checkpoints import TAGGING
from ...data_builders.files import SourceFiles
from ...data_builders.sources.wiktionary import Wiktionary
from ...inference.pipelines import pipeline
from ..command_line import reporting
from .distillation import unlabelled_english, write_teacher_labels


def main(argv: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("teacher", help="a tagger: a folder or a Hub id")
    parser.add_argument("--output", type=Path, default="teacher-labels.jsonl.gz", help="(default: %(default)s)")
    parser.add_argument("--dtype", default="float32", help="float16 is several times faster on a GPU")
    parser.add_argument("--data_dir", help="a folder with the sources' files, to read instead of downloading them")
    options = parser.parse_args(argv)
    with reporting(parser):
        if options.output.exists():
            raise ValueError(f"{options.output} exists. Choose another --output.")
        teacher, files = (
            pipeline(options.teacher, task=TAGGING, dtype=options.dtype).runner,
            SourceFiles(options.data_dir),
        )
        unfinished = options.output.with_name(f"{options.output.name}.unfinished")
        write_teacher_labels(teacher, unlabelled_english(files, Wiktionary(files)), unfinished)
        unfinished.replace(options.output)
