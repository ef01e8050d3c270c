"""The release number, which every enriched post records."""

__version__ = "0.2.0"
