"""The speed benchmark: `python -m benchmarks.speed`. docs/speed.md describes its parts and method."""
