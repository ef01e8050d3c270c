"""A study under way: its database, its annotators and their answers."""
