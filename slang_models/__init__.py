"""Small, fast models that find slang and abuse in text. Importing the package registers them with the Auto classes."""

from pathlib import Path

# In a checkout, `modeling` and `data_builders` lie beside this folder; a wheel has them inside it.
_checkout = Path(__file__).parent.parent
if (_checkout / "setup.cfg").is_file() and (_checkout / "data_builders").is_dir():
    __path__.append(str(_checkout))

from .auto import register  # noqa: E402
from .checkpoints import checkpoint  # noqa: E402
from .corpora import load_corpus  # noqa: E402
from .pipelines import pipeline  # noqa: E402

register()

__all__ = ["checkpoint", "load_corpus", "pipeline"]
