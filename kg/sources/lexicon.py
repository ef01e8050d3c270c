"""A user's lexicon: a table, a word list or SKOS."""

from kg.sources.lexicon_table import read_table
from kg.sources.reading import Reading, Records


def read(reading: Reading) -> Records:
    from kg.sources.skos import rdf_format, read_skos

    path = reading.file()
    if format := rdf_format(path):
        return read_skos(path, format, reading)
    return read_table(path, reading.source)
