"""Wiktionary, from its Action API or a wiktextract file."""

from urllib.parse import urlsplit

from kg.sources.reading import Reading, Records, is_url
from kg.sources.wiktionary.extract import read_extract


def read(reading: Reading) -> Records:
    if is_api(reading.source.location):
        from kg.sources.wiktionary.api import read_api

        return read_api(reading)
    return read_extract(reading.file(), reading.langs)


def is_api(location: str) -> bool:
    """No location is the live API."""
    return not location or (is_url(location) and urlsplit(location).path.endswith("api.php"))
