"""A vector for each common English word, from a pretrained sentence encoder."""

from pathlib import Path

import numpy as np
import torch
import wordfreq
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"  # Apache-2.0
WORDS = 36_000


def common_words() -> list[str]:
    words = wordfreq.top_n_list("en", 2 * WORDS)
    plain = [word for word in words if word.isascii() and word.removesuffix("'t").isalpha()]
    return [*plain[: WORDS - 1], "'s"]


def encode(words: list[str], cache: Path) -> NDArray[np.float32]:
    """Centred unit vectors, one a word."""
    if not cache.exists():
        tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
        parts = []
        with torch.no_grad():
            for start in range(0, len(words), 512):
                batch = tokenizer(words[start : start + 512], padding=True, return_tensors="pt")
                mask = batch["attention_mask"][:, :, None]
                parts.append(((model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)).numpy())
        np.save(cache, np.vstack(parts))
    vectors = np.load(cache)
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(0)
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
