"""A post that is one long run, right at the limit, is linked like any other."""

import pytest

from glossator import Enricher


@pytest.fixture(scope="module")
def enricher(zorp):
    return Enricher(zorp)


@pytest.mark.parametrize("unit", ["a", "!", "*", "\N{GRINNING FACE}", "(", "\N{COMBINING ACUTE ACCENT}", "a "])
def test_a_term_after_a_long_run_is_found(enricher, unit):
    post = enricher.enrich((unit * 100_000)[:99_990] + " what zorp")
    assert [mention.text for mention in post.mentions] == ["zorp"]
