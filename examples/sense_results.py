"""Score the choice of a sense, on real spans of English terms that have several, beside always taking the first.

python examples/sense_results.py data/recent/en-labelled.jsonl
"""

import json
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from slang_models.data_builders.own_labels import read_jsonl, text_key
from slang_models.glossary.own import Glossaries
from slang_models.glossary.senses import choose_sense
from slang_models.training.command_line import reporting


def main(argv: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("posts", type=Path, help="the JSONL file of recent posts that our labels of senses are for")
    options = parser.parse_args(argv)
    with reporting(parser):
        texts = (json.loads(line)["text"] for line in options.posts.read_bytes().splitlines())
        text_of, labels, glossary = {text_key(text): text for text in texts}, read_jsonl("en-senses"), Glossaries()
        chosen = first = 0
        for label in labels:
            if (text := text_of.get(label["key"])) is None:
                raise ValueError(f"{options.posts} lacks some of the labelled posts.")
            if entry := glossary.look_up("en", text[label["start"] : label["end"]]):
                chosen += choose_sense(entry, text, label["start"], label["end"]).meaning == label["meaning"]
                first += entry[0].meaning == label["meaning"]
        print(f"{len(labels)} spans. By cues: {chosen / len(labels):.1%}. The first sense: {first / len(labels):.1%}.")


if __name__ == "__main__":
    main()
