"""The decision log, and laying it over a base."""
