"""Annotation studies: their design, their answers and what the answers show."""
