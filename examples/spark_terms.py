"""Count slang terms in more text than one machine holds. Each worker needs the light install, pandas and pyarrow.

spark-submit examples/spark_terms.py 'posts/*.txt' terms
"""

import sys
from collections.abc import Iterator

import pandas as pd
from pyspark.sql import SparkSession, functions

import slang_models


def find_terms(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
    """The model loads once for all the batches of a partition."""
    slang = slang_models.load(meanings=True)
    for texts in batches:
        results = slang.detect(texts.fillna(""))
        yield pd.Series([[span["term"] or span["word"].lower() for span in own["spans"]] for own in results])


def main(source: str, target: str) -> None:
    spark = SparkSession.builder.appName("slang-terms").getOrCreate()
    terms_of = functions.pandas_udf(find_terms, "array<string>")
    uses = spark.read.text(source).select(functions.explode(terms_of("value")).alias("term"))
    uses.groupBy("term").count().orderBy(functions.desc("count")).write.csv(target, header=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
