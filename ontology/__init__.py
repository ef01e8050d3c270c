"""The nouns as typed records, with their labels, target groups and RDF mapping."""
