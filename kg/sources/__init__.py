"""A reader for each kind of source. A new kind is a module with `read(Reading) -> Records`, and a row here."""

import importlib
from typing import NamedTuple

from kg.sources.reading import Reading, Records


class SourceKind(NamedTuple):
    title: str
    url: str
    license: str


KINDS = {
    "lexicon": SourceKind("A user's lexicon", "", "NOASSERTION"),
    "wiktionary": SourceKind("Wiktionary", "https://en.wiktionary.org/", "CC-BY-SA-4.0"),
    "gsso": SourceKind(
        "Gender, Sex, and Sexual Orientation ontology", "http://purl.obolibrary.org/obo/gsso.owl", "LicenseRef-GSSO"
    ),
    "dbpedia": SourceKind("DBpedia", "https://www.dbpedia.org/", "CC-BY-SA-3.0"),
    "starter": SourceKind("Glossator's starter lexicon (model-written)", "", "CC0-1.0"),
}


def read_source(reading: Reading) -> Records:
    records: Records = importlib.import_module(f"kg.sources.{reading.source.kind}").read(reading)
    return records
