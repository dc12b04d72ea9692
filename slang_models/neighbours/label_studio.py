"""Results as Label Studio's predictions. The names are those of the labelling setup in the docs."""

from typing import Any

from ..inference.results import Result
from ..modeling.abuse.harm import UNREADABLE


def prediction(result: Result) -> dict[str, Any]:
    """Label Studio can sort tasks by the score, which is the chance of slang or of harm."""
    regions = [
        {"id": f"span{at}", "from_name": "label", "to_name": "text", "type": "labels", "score": round(span["score"], 4)}
        | {"value": {"start": span["start"], "end": span["end"], "text": span["word"], "labels": [span["type"]]}}
        for at, span in enumerate(result["spans"])
    ]
    if result.get("label", UNREADABLE) != UNREADABLE:
        choice = {"type": "choices", "value": {"choices": [result["label"]]}}
        regions.append({"id": "verdict", "from_name": "verdict", "to_name": "text", **choice})
    score = result["harm" if "label" in result else "score"]
    return {"model_version": "slang-models", "score": round(score, 4), "result": regions}
