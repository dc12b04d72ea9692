"""Draw posts with slang, say how many of their spans `normalize` replaces, and write them out to be judged.

python examples/normalize_results.py posts.jsonl to-judge.jsonl
"""

import json
import random
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from slang_models import load
from slang_models.reading.streams import Source
from slang_models.reading.texts import read_texts
from slang_models.reports.plain_text import normalized

POSTS = 300


def main(argv: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("input")
    parser.add_argument("output", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="chooses the posts")
    options = parser.parse_args(argv)
    texts = list(dict.fromkeys(text for text, _ in read_texts(Source(options.input))))
    with_slang = [result for result in load().detect(texts, plain=True) if result["spans"]]
    drawn = random.Random(options.seed).sample(with_slang, min(POSTS, len(with_slang)))
    replaced = [span["plain"] is not None for result in drawn for span in result["spans"]]
    pairs = [{"text": result["text"], "normalized": normalized(result)} for result in drawn]
    changed = [json.dumps(pair, ensure_ascii=False) for pair in pairs if pair["text"] != pair["normalized"]]
    options.output.write_text("".join(f"{line}\n" for line in changed), encoding="utf-8")
    print(f"{sum(replaced)} of {len(replaced)} spans are replaced, in {len(changed)} of {len(drawn)} posts.")


if __name__ == "__main__":
    main()
