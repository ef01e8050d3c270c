"""Everything that ends in a curator's decision."""
