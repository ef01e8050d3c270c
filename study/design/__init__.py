"""A study before anyone takes part: its file, its posts, its places and its power."""
