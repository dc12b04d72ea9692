"""A user's own labelled rows, from files or from a Hub dataset."""

import logging
import random
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from datasets import load_dataset
from transformers import MODEL_MAPPING, PreTrainedConfig

from ..checkpoints import refuse_missing_folder
from ..reading.binary import read_dataset
from ..reading.columns import Fields
from ..reading.labelled import Names
from ..reading.streams import DEFAULT_ENCODING, Source
from ..spans import Corpus
from .label_checks import check_names, name_uses

logger = logging.getLogger(__name__)
ReadRows = Callable[..., list[Fields]]

# Below this, held-out rows would be too few to choose a checkpoint by, and too dear to give up.
FEWEST_ROWS_TO_SPLIT = 200
_MOST_HELD_OUT = 2000
NO_VALIDATION = {"eval_strategy": "no", "load_best_model_at_end": False, "metric_for_best_model": None}


def add_own_data_flags(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("--model_name_or_path", help="the model to start from: a bundled name, a folder or a Hub id")
    data = parser.add_mutually_exclusive_group()
    data.add_argument(
        "--train_file", help="labelled rows: JSONL, JSON, CSV, TSV, xlsx, Parquet or, for a tagger, CoNLL"
    )
    data.add_argument("--dataset_name", help="a Hub dataset, instead of --train_file")
    parser.add_argument("--dataset_config_name")
    parser.add_argument("--validation_file", help=f"by default, a tenth of {FEWEST_ROWS_TO_SPLIT} rows or more")
    parser.add_argument("--text_column", "--text-column", help="where the column of texts is not obvious")
    parser.add_argument("--encoding", default=DEFAULT_ENCODING, help="of the files (default: %(default)s)")
    parser.add_argument(
        "--trust_labels", action="store_true", help="take every label as meant, and all that is unmarked as no slang"
    )
    return parser


def read_own_data(
    options: Namespace, read_rows: ReadRows, labels: Names, other_names: Iterable[str] = ()
) -> dict[str, list[Fields]] | None:
    """The splits that the flags name, with `train` and `validation` always among them. None if they name no data."""
    source = Source("", options.encoding, text_column=options.text_column)
    corpus: dict[str, list[Fields]] = {}
    known = [*labels.form_of.values(), *other_names]
    if options.dataset_name:
        refuse_missing_folder(options.dataset_name)
        splits = load_dataset(options.dataset_name, options.dataset_config_name)
        if "train" not in splits:
            raise ValueError(f"{options.dataset_name} has no train split. It has: {', '.join(splits)}.")
        for split in (split for split in ("train", "validation") if split in splits):
            named = replace(source, path=f"{options.dataset_name}'s {split} split", format="dataset")
            corpus[split] = read_rows(
                named, labels, partial(read_dataset, splits[split], splits[split].features.to_dict())
            )
    for split, path in (("train", options.train_file), ("validation", options.validation_file)):
        if path is not None:
            corpus[split] = read_rows(replace(source, path=path), labels)
    if not corpus:
        return None
    if "train" not in corpus:
        raise ValueError("--validation_file needs --train_file or --dataset_name.")
    if not options.trust_labels:
        check_names([row for rows in corpus.values() for row in rows], known)
    uses = Counter(name for name, _ in name_uses(corpus["train"]))
    logger.info("Labels: %s", ", ".join(f"{name!r} ({count})" for name, count in uses.most_common()) or "none")
    return corpus if "validation" in corpus else _hold_out(corpus["train"])


def _hold_out(rows: list[Fields]) -> dict[str, list[Any]]:
    """Copies of a text stay together."""
    texts = list(dict.fromkeys(row["text"] for row in rows))
    count = min(len(texts) // 10, _MOST_HELD_OUT) if len(texts) >= FEWEST_ROWS_TO_SPLIT else 0
    held_out = set(random.Random(0).sample(texts, count))
    logger.info("Read %d rows, and held out %d texts for validation", len(rows), count)
    return {
        "train": [row for row in rows if row["text"] not in held_out],
        "validation": [row for row in rows if row["text"] in held_out],
    }


def describe_own_data(corpus: Corpus) -> str:
    return f"its publisher's own data ({len(corpus['train']):,} training rows)"


def fine_tuning_settings(config: PreTrainedConfig) -> dict[str, Any]:
    """Fields of `TrainingArguments`, for going on from one of our trained models."""
    return {"warmup_steps": 20} | MODEL_MAPPING[type(config)].fine_tuning_settings
