"""Runs training scripts one after another on made-up sources: run_scripts.py ROOT COMMANDS_AS_JSON."""

import json
import runpy
import sys
from pathlib import Path

from accelerate import PartialState

from slang_models.data_builders import files, own_labels

if __name__ == "__main__":
    root, commands = Path(sys.argv[1]), json.loads(sys.argv[2])
    files.MANIFEST, own_labels.LABELS = root / "manifest.tsv", root / "labels"
    written = []
    sys.addaudithook(
        lambda event, details: event == "open" and "w" in str(details[1]) and written.append(str(details[0]))
    )
    for sys.argv in commands:
        runpy.run_path(sys.argv[0], run_name="__main__")
    state = PartialState()
    (root / f"process-{state.process_index}-of-{state.num_processes}.json").write_text(json.dumps(written))
