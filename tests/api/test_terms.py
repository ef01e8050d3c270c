import pytest


@pytest.mark.parametrize(
    ("query", "terms"),
    [
        ("", ["a/b <i>", "blorp", "glim", "glim folk", "zorp"]),
        ("q=GLIM", ["glim", "glim folk"]),
        ("q=b", ["blorp", "a/b <i>"]),
        ("q=zorpo", ["zorp"]),
        ("label=Pejorative&lang=en-GB", ["glim", "glim folk"]),
        ("target=religion", ["glim folk"]),
        ("target=migrants&label=coded", []),
        ("source=lexicon&lang=nl&label=", ["blorp"]),
        ("source=starter", []),
        ("offset=99999999999999999999", []),
    ],
)
def test_search(server, query, terms):
    assert [term["term"] for term in server.get(f"/v1/terms?{query}").json()["terms"]] == terms


def test_a_sense_carries_its_credit(server):
    (term,) = server.get("/v1/terms?q=zorp").json()["terms"]
    (sense,) = term["senses"]
    assert (term["id"], term["forms"]) == ("urn:glossator:entry:en:zorp", ["zorpo"])
    assert (sense["source"], sense["url"], sense["license"]) == ("lexicon", "https://example.org/zorp", "NOASSERTION")


def test_pages_follow_one_another_in_one_snapshot(server):
    link, seen = "/v1/terms?limit=3&lang=en", []
    while link:
        page = server.get(link).json()
        seen.append([term["term"] for term in page["terms"]])
        link = page["next"]
        assert page["total"] == 4
        assert link is None or page["snapshot"] in link
    assert seen == [["a/b <i>", "glim", "glim folk"], ["zorp"]]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("limit=0", "limit"),
        ("limit=x", "limit"),
        ("label=rude", "choose from"),
        ("lable=x", "lable"),
        ("q=a&q=b", "once"),
    ],
)
def test_a_bad_search_is_told_why(server, problem, query, cause):
    assert cause in problem(server.get(f"/v1/terms?{query}"), 400)
