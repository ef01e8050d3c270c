"""The starter lexicon, which ships in the package. Its definitions are model-written."""

from pathlib import Path

from kg.sources.lexicon_table import read_table
from kg.sources.reading import Reading, Records
from workspace.settings import STARTER

FOLDER = Path(__file__).parent.parent / "starter"


def read(reading: Reading) -> Records:
    return entries()


def entries() -> Records:
    for path in sorted(FOLDER.glob("*.tsv")):
        yield from read_table(path, STARTER)
