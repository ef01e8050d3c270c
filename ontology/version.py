"""The release number, which every enriched post records."""

__version__ = "0.1.0"
