"""A file to try reports on: our model-written sentences, with made-up dates and channels that put trends in them.

python examples/demo_posts.py demo.csv
slang-models report demo.csv --date-column date --group-column channel
"""

import csv
import random
import sys
from pathlib import Path

from slang_models.data_builders.own_labels import read_written

RISING, FADING = {"cooked", "rizz", "aura"}, {"epic", "lit", "savage"}
CHANNELS = {"music": {"slaps", "banger"}, "games": {"noob", "gg"}, "chat": {"tea", "shade"}}


def main(path: str) -> None:
    draw = random.Random(0)
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["date", "channel", "text"])
        for row in read_written("en"):
            words = {row["text"][start:end].lower() for start, end, *_ in row["spans"]}
            month = int(24 * draw.betavariate(3 if words & RISING else 1, 3 if words & FADING else 1))
            channels = [name for name, own in CHANNELS.items() if words & own] * 6 + list(CHANNELS)
            table.writerow([f"{2024 + month // 12}-{1 + month % 12:02}", draw.choice(channels), row["text"]])


if __name__ == "__main__":
    main(*sys.argv[1:])
