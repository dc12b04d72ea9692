"""Which parts of the package may import which."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent


def imports_of(file):
    package = ".".join(["slang_models", *file.parent.relative_to(CHECKOUT).parts])
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield resolve_name("." * node.level + (node.module or ""), package)


@pytest.mark.parametrize(
    ("folder", "forbidden", "allowed"),
    [
        ("modeling", "slang_models", "slang_models.modeling"),
        ("data_builders", "slang_models", "slang_models.data_builders"),
        ("modeling/text", ("slang_models", "torch", "transformers"), "slang_models.modeling.text"),
        (
            "modeling/layers",
            ("slang_models", "transformers"),
            ("slang_models.modeling.layers", "slang_models.modeling.text"),
        ),
    ],
)
def test_a_folder_imports_only_what_lies_below_it(folder, forbidden, allowed):
    imported = {name for file in (CHECKOUT / folder).rglob("*.py") for name in imports_of(file)}
    assert "typing" in imported
    assert {name for name in imported if name.startswith(forbidden) and not name.startswith(allowed)} == set()


@pytest.mark.parametrize(
    "first",
    [
        "import transformers, slang_models",
        "import slang_models.modeling.english.configuration_bilstm",
        "import slang_models.modeling.japanese.featurizer, slang_models.modeling.japanese.modeling_elmo_crf",
    ],
)
def test_the_models_are_registered_whatever_is_imported_first(first):
    """Unpickling a model imports its own module first."""
    check = "from transformers import AutoConfig; AutoConfig.for_model('hinglish-abuse-lstm')"
    subprocess.run([sys.executable, "-c", f"{first}; {check}"], check=True)
