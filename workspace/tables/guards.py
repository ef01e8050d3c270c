"""Reading back a table of ours, in which an apostrophe keeps text from running as a formula."""

from workspace.tables.writer import safe_cell


def unguarded(text: str) -> str:
    return text[1:] if _looks_guarded(text) else text


def keeping_apostrophe(text: str) -> str:
    """What to write so that `unguarded` gives back a text whose own apostrophe looks like a guard."""
    return f"'{text}" if _looks_guarded(text) else text


def _looks_guarded(text: str) -> bool:
    bare = text.lstrip("'")
    return bare != text and safe_cell(bare) != bare
