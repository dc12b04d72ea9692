"""Small, fast models that find slang and abuse in text. Importing the package registers them with the Auto classes."""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from wrapt import register_post_import_hook

from .checkpoints import checkpoint

if TYPE_CHECKING:
    from .corpora import load_corpus
    from .inference.loading import load
    from .inference.pipelines import pipeline
    from .reports.pages import highlight

__all__ = ["checkpoint", "highlight", "load", "load_corpus", "pipeline"]
_MODULE_OF = {
    "highlight": "reports.pages",
    "load": "inference.loading",
    "load_corpus": "corpora",
    "pipeline": "inference.pipelines",
}

# In a checkout, `modeling` and `data_builders` lie beside this folder; a wheel has them inside it.
_checkout = Path(__file__).parent.parent
if (_checkout / "setup.cfg").is_file() and (_checkout / "data_builders").is_dir():
    __path__.append(str(_checkout))

# Registering takes seconds, which `load` must not pay, so it waits until transformers is imported. One of the models'
# own modules may be what imports it, as when a model is unpickled, and then it waits for the end of that module too.
_unfinished = {"transformers"} | {
    ".".join([__name__, *file.relative_to(folder).with_suffix("").parts])
    for folder in __path__
    for file in Path(folder, "modeling").glob("**/[!_]*.py")
}


def _register_when_ready(finished: ModuleType) -> None:
    _unfinished.discard(finished.__name__)
    if "transformers" not in _unfinished and _unfinished.isdisjoint(sys.modules):
        import_module(".auto", __name__)


for _name in sorted(_unfinished):
    register_post_import_hook(_register_when_ready, _name)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)
