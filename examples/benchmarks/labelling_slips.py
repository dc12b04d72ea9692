"""Fine-tune a bundled tagger on files with each labelling slip, and print what that does to its F1 on real rows."""

import json
import random
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import slang_models
from slang_models import train
from slang_models.checkpoints import ENGLISH_TAGGER, JAPANESE_TAGGER
from slang_models.corpora import load_rows
from slang_models.evaluation.mistakes import find_spans
from slang_models.evaluation.scores import score_tagger, span_form
from slang_models.reading.labelled import Names, read_span_rows
from slang_models.reading.streams import Source
from slang_models.reports.markdown import Cells, markdown_table
from slang_models.spans import Row, overlaps

# The model, a made-up term, and a well-known one.
LANGUAGES = {"english": (ENGLISH_TAGGER, "zorply", "lol"), "japanese": (JAPANESE_TAGGER, "ぞるぷ", "ワロタ")}


def with_term(row: Row, term: str, *, marked: bool) -> Row:
    """The term after a real post, whose own slang is left unmarked."""
    start = len(row["text"]) + 1
    spans = [{"start": start, "end": start + len(term), "type": "NEW_WORD"}] if marked else []
    return {"text": f"{row['text']} {term}", "spans": spans}


def files(rows: Sequence[Row], tagger: Any, new: str, known: str) -> Iterator[tuple[str, list[Row]]]:
    empty = [{**row, "spans": []} for row in rows]
    plain = [(row, found) for row, found in zip(rows, find_spans(tagger, rows), strict=True) if not row["spans"]]
    only_new = [with_term(row, new, marked=True) for row in rows[:100]]
    yield "500 rows, all labelled", [*rows[:500]]
    yield "50 labelled, 450 blank", [*rows[:50], *({**row, "spans": None} for row in rows[50:500])]
    yield "50 labelled, 450 left as []", [*rows[:50], *empty[50:500]]
    yield "10 labelled, 30 left as []", [*rows[:10], *empty[10:40]]
    yield "100 left as []", [*empty[:100]]
    yield "Only the first span of each of 500 rows", [{**row, "spans": row["spans"][:1]} for row in rows[:500]]
    yield "Only a new term marked in 100 rows", only_new
    yield "The same in 50 rows, and 50 left as []", [*only_new[:50], *empty[50:100]]
    yield "Real false alarms alone", [row for row, found in plain if found]
    yield f"20 rows deny {known}", [with_term(row, known, marked=False) for row, _ in plain[:20]]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("--held_out", help="labelled rows to score on, instead of the test split")
    parser.add_argument("--data_dir")
    options = parser.parse_args()
    name, new, known = LANGUAGES[options.language]
    corpus, base = load_rows(options.language, "social", options.data_dir), slang_models.load(name)
    held_out = read_span_rows(Source(options.held_out), Names([])) if options.held_out else corpus["test"]
    rows = [{"text": row["text"], "spans": row["spans"]} for row in corpus["validation"]]
    random.Random(0).shuffle(rows)

    table: dict[str, Cells] = {}
    for title, file in files(rows, base, new, known):
        with TemporaryDirectory() as scratch:
            Path(scratch, "rows.jsonl").write_text("\n".join(map(json.dumps, file)))
            flags = {"model_name_or_path": name, "train_file": f"{scratch}/rows.jsonl", "output_dir": f"{scratch}/out"}
            try:
                with redirect_stdout(StringIO()):
                    train.main([*(f"--{flag}={value}" for flag, value in flags.items()), "--disable_tqdm=true"])
            except SystemExit:
                table[title] = [None, "refused", None, None]
                continue
            taggers = base, slang_models.load(f"{scratch}/out")
            kept = json.loads(Path(scratch, "out/scores.json").read_bytes())["kept"]
        # A term that the user denies is meant to be lost.
        scored = [
            row
            for row in held_out
            if known not in title or known not in (span_form(row["text"], s) for s in row["spans"])
        ]
        before, after = (score_tagger(find_spans(tagger, scored), scored)["span_f1"] for tagger in taggers)
        right = " to ".join(f"{share_right(tagger, file):.0%}" for tagger in taggers)
        table[title] = [before, after, kept, right]
    print(markdown_table(["File", "F1 before", "F1 after", "Kept", "Rows right, before and after"], table))


def share_right(tagger: Any, file: Sequence[Row]) -> float:
    """The share of the file's labelled rows in which each marked span is found or, if there is none, nothing is."""
    rows = [row for row in file if row["spans"] is not None]
    right = [
        all(overlaps((span["start"], span["end"]), found) for span in row["spans"]) if row["spans"] else not found
        for row, found in zip(rows, find_spans(tagger, rows), strict=True)
    ]
    return sum(right) / len(right)


if __name__ == "__main__":
    main()
