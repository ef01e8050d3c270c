"""The Flask app: a blueprint per subject."""
