"""Rows to fine-tune on and to score on: fifty that teach one made-up term, and model-written posts."""

import json
from itertools import product
from pathlib import Path

import slang_models

TEACHING = {
    "en": [
        f"{subject} {frame}"
        for subject, frame in product(
            (
                "that movie",
                "my new phone",
                "the concert",
                "this pizza",
                "her outfit",
                "our trip",
                "The ending",
                "Your idea",
                "his car",
                "the game",
            ),
            (
                "was so {}",
                "is totally {} to me",
                "looked {} last night",
                "is {}, honestly.",
                "got really {} at the end",
            ),
        )
    ],
    "ja": [
        f"{subject}{frame}"
        for subject, frame in product(
            (
                "この映画",
                "昨日のライブ",
                "新しい靴",
                "駅前の店",
                "あの先生",
                "今日の試合",
                "うちの猫",
                "その話",
                "夏休み",
                "今の曲",
            ),
            ("は{}だった", "、本当に{}だね", "が{}すぎる", "って{}じゃない？", "もかなり{}だと思う"),
        )
    ],
}
UNSEEN = {
    "en": [
        "what a {} day",
        "I never thought a bus ride could be {}",
        "{} weather, right?",
        "Grandma called it {} and left.",
        "they're not {} at all",
    ],
    "ja": ["朝から{}な気分", "{}って言われて困った", "電車の中で{}になる", "まさに{}。", "それ、{}でしょ"],
}


def taught_rows(language, term, span_type="NEW_WORD"):
    return [
        {
            "text": frame.format(term),
            "spans": [{"start": frame.index("{"), "end": frame.index("{") + len(term), "type": span_type}],
        }
        for frame in TEACHING[language]
    ]


def held_out(language):
    return [
        json.loads(line) for line in (Path(__file__).parent / f"held_out/{language}.jsonl").read_bytes().splitlines()
    ]


def fine_tune(script, model, file, folder, *flags):
    script.main(["--model_name_or_path", str(model), "--train_file", str(file), "--output_dir", str(folder), *flags])
    return slang_models.pipeline(folder, device="cpu")


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return str(path)
