"""Alembic migrations of the study database, whose revision is its format version."""
