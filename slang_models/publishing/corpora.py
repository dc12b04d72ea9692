"""Publishes a built corpus as Parquet, where its sources' licences allow."""

from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import DatasetCard, DatasetCardData

from ..corpora import builder_class, load_corpus
from ..data_builders.licences import LICENCES
from ..reports.markdown import markdown_table
from .cards import render
from .hub import Destination


def push_corpus(language: str, config: str, destination: Destination, data_dir: str | None = None) -> str:
    """Upload the three splits, which plain `load_dataset` then opens, and give the address."""
    builder = builder_class(language)
    if config not in builder.sources:
        raise ValueError(f"The {language} corpus has no config {config!r}. It has: {', '.join(builder.sources)}.")
    licences = [LICENCES[source] for source in builder.sources[config]]
    if closed := [f"{licence.name} ({licence.terms})" for licence in licences if not licence.may_republish]:
        raise ValueError(
            f"{language} {config} can't be published, as these sources don't allow it: {'; '.join(closed)}."
        )
    destination.check("dataset")
    corpus = load_corpus(language, config, data_dir=data_dir)
    files = [{"split": split, "path": f"data/{split}.parquet"} for split in corpus]
    metadata = DatasetCardData(
        license="other", tags=["slang-models"], configs=[{"config_name": "default", "data_files": files}]
    )
    card = render(
        "corpus",
        metadata=metadata,
        language=language,
        config=config,
        description=corpus["train"].info.description,
        splits=markdown_table(["Split", "Rows"], {split: [f"{len(rows):,}"] for split, rows in corpus.items()}),
        sources=markdown_table(["Source", "Licence"], {licence.name: [licence.terms] for licence in licences}),
    )
    with TemporaryDirectory() as scratch:
        DatasetCard(f"{card}\n").save(Path(scratch, "README.md"))
        Path(scratch, "data").mkdir()
        for file in files:
            corpus[file["split"]].to_parquet(Path(scratch, file["path"]))
        return destination.upload(Path(scratch), "dataset")
