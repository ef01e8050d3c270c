"""Definitions of slurs, slang and coded terms for people who label hate speech."""

import importlib
from typing import TYPE_CHECKING, Any

from ontology.version import __version__
from workspace.errors import GlossatorError

if TYPE_CHECKING:
    from enrich.enricher import Enricher
    from study.agreement.run import agreement

__all__ = ["Enricher", "GlossatorError", "__version__", "agreement"]

# Imported on first use, because spaCy takes a second to load and most commands do without it.
_HOMES = {"Enricher": "enrich.enricher", "agreement": "study.agreement.run"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'glossator' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
