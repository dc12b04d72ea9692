"""Small, fast models that find slang and abuse in text. Importing the package registers them with the Auto classes."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wrapt import register_post_import_hook

from .checkpoints import checkpoint

if TYPE_CHECKING:
    from .corpora import load_corpus
    from .inference.pipelines import pipeline
    from .reports.highlighting import highlight

__all__ = ["checkpoint", "highlight", "load_corpus", "pipeline"]
_MODULE_OF = {"highlight": "reports.highlighting", "load_corpus": "corpora", "pipeline": "inference.pipelines"}

# In a checkout, `modeling` and `data_builders` lie beside this folder; a wheel has them inside it.
_checkout = Path(__file__).parent.parent
if (_checkout / "setup.cfg").is_file() and (_checkout / "data_builders").is_dir():
    __path__.append(str(_checkout))

# Registering takes seconds, which `--help` must not pay, so it waits until transformers is imported.
register_post_import_hook(lambda _: import_module(".auto", __name__), "transformers")


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)
