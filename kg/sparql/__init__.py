"""SPARQL over a snapshot: its triples, the store that holds them, and queries run in a worker process."""
