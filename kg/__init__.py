"""The knowledge graph: its sources, snapshots and SPARQL."""
