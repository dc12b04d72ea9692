"""Score English taggers, beside a word list, on our corpus, on OpenSub-Slang and on text that has no slang.

python examples/english_results.py slang-bilstm-crf --data_dir data
"""

from argparse import ArgumentParser
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from transformers.utils.logging import disable_progress_bar

from slang_models import load
from slang_models.checkpoints import TAGGING
from slang_models.corpora import load_rows
from slang_models.data_builders.builder import split_by_hash
from slang_models.data_builders.files import SourceFiles
from slang_models.data_builders.own_labels import read_jsonl
from slang_models.data_builders.sources.wsj import read_wsj
from slang_models.evaluation.ambiguity import sense_scores
from slang_models.evaluation.mistakes import find_spans, tagger_intervals
from slang_models.evaluation.recent import Tag, word_list
from slang_models.evaluation.scores import Rows, score_tagger, slang_forms
from slang_models.modeling.english.featurizer import EnglishFeaturizer
from slang_models.reports.markdown import markdown_table
from slang_models.spans import Corpus, Row
from slang_models.training.command_line import reporting


class Benchmarks:
    """The `split` is "test", or for tuning "validation", which takes only a tenth of the WSJ sentences."""

    def __init__(self, split: str, data_dir: str | None) -> None:
        self.social: Corpus = load_rows("english", "social", data_dir)
        self.rows, self.opensub = self.social[split], load_rows("english", "opensub", data_dir)[split]
        news = [text for text in read_wsj(SourceFiles(data_dir)) if split in ("test", split_by_hash(text))]
        self.plain: dict[str, list[Row]] = {"WSJ": [{"text": text} for text in news]}
        for row in read_jsonl("en-held-out"):
            self.plain.setdefault(row["kind"], []).append(row)
        self.find_words = EnglishFeaturizer().word_offsets

    def measure(self, tag: Tag) -> dict[str, float | str]:
        found, subtitles = tag(self.rows), tag(self.opensub)
        scores = score_tagger(found, self.rows, slang_forms(self.social["train"]))
        phrases = [
            {**row, "spans": [span for span in row["spans"] if " " in row["text"][span["start"] : span["end"]]]}
            for row in self.rows
        ]
        senses = sense_scores(found, self.rows, self.social["train"], self.find_words)
        return {
            "Span F1": _with_interval(found, self.rows, "span_f1"),
            "Span precision": scores["span_precision"],
            "Span recall": scores["span_recall"],
            "Recall of unseen forms": scores["unseen_recall"],
            "Recall of spans of several words": score_tagger(found, phrases)["span_recall"],
            "Balanced accuracy on ambiguous forms": senses["ambiguous_balanced_accuracy"],
            "OpenSub sentence F1": _with_interval(subtitles, self.opensub, "detection_f1"),
            "OpenSub word F1": _with_interval(subtitles, self.opensub, "token_f1"),
            **{f"Flagged: {kind}": sum(map(bool, tag(rows))) / max(len(rows), 1) for kind, rows in self.plain.items()},
        }


def _with_interval(predictions: Rows, rows: Sequence[Row], measure: str) -> str:
    low, high = tagger_intervals(predictions, rows)[measure]
    return f"{100 * score_tagger(predictions, rows)[measure]:.1f} ({100 * low:.1f} to {100 * high:.1f})"


def main(argv: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", help="bundled names, folders or Hub ids")
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--data_dir", help="a folder with the sources' files; OpenSub-Slang has no download")
    options = parser.parse_args(argv)
    disable_progress_bar()
    with reporting(parser):
        benchmarks = Benchmarks(options.split, options.data_dir)
        columns = [benchmarks.measure(word_list(benchmarks.social["train"], benchmarks.find_words))]
        columns += [benchmarks.measure(partial(find_spans, load(model, task=TAGGING))) for model in options.models]
        header = ["%", "Word list", *(Path(model).name for model in options.models)]
        print(markdown_table(header, {name: [column[name] for column in columns] for name in columns[0]}))


if __name__ == "__main__":
    main()
