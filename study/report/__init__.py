"""An agreement result as text, a page or tables."""
