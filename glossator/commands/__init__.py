"""A module per command group. Each parses, calls the library and renders; heavy imports wait until needed."""
