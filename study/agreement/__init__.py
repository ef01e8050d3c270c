"""How far annotators agree, and whether definitions changed that. `analysis.analyse` is the way in."""
