"""Text to tokens to candidates to senses to mentions."""
