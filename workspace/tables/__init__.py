"""The one table reader, for posts, lexicons, sheets and answers."""

from workspace.tables.reader import FORMATS, open_table
from workspace.tables.table import Row, Table, as_text

__all__ = ["FORMATS", "Row", "Table", "as_text", "open_table"]
