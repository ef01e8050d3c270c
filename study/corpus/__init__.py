"""Preparing a corpus before a study, and learning from its labels afterwards."""
