"""Chat turns from RealPersonaChat and the Multi-Relational Multi-Party Chat Corpus."""

import json
from collections.abc import Iterator

from ..files import SourceFiles


def read_japanese_chat(files: SourceFiles) -> Iterator[str]:
    for source in ("real-persona-chat", "mrmp-chat"):
        for dialogue in files.archive_members(source):
            yield from (utterance["text"] for utterance in json.loads(dialogue)["utterances"])
