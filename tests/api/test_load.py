"""One real server, many clients at once."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import requests

from kg.build import build
from kg.snapshot import open_snapshot

TERMS = [f"zorp{first}{second}" for first in "bdfgk" for second in "aeiou"]
MEANINGS = (
    "SELECT ?term ?meaning { [] ontolex:isSenseOf [] ; rdfs:label ?term ; skos:definition ?meaning } ORDER BY ?term"
)
ROUTES = [
    ("/v1/enrich", {"posts": [f"a {term}" for term in TERMS]}),
    ("/v1/terms?limit=100", None),
    (f"/sparql?{urlencode({'query': MEANINGS})}", None),
]


def lexicon(edition):
    return "term,definition,labels\n" + "".join(f"{term},Invented in edition {edition}.,slur\n" for term in TERMS)


def fetch(server, path, body, snapshot=""):
    if body is None:
        reply = requests.get(server.url + path, {"snapshot": snapshot or None}, timeout=60)
    else:
        reply = requests.post(server.url + path, json=body | ({"snapshot": snapshot} if snapshot else {}), timeout=60)
    assert reply.status_code == 200, reply.text
    return reply.text


def test_builds_and_decisions_under_load_give_no_error_and_no_mixed_reply(serve, make_workspace, run):
    workspace = make_workspace(lexicon(1))
    server = serve(workspace)
    done, seen, whole = threading.Event(), [set() for _ in ROUTES], [set() for _ in ROUTES]

    def load(place):
        while not done.is_set():
            seen[place].add(fetch(server, *ROUTES[place]))
            time.sleep(0.03)

    def rebuild(edition):
        (workspace.root.parent / "lexicon.csv").write_text(lexicon(edition))
        build(workspace, print)

    def prune_several():
        sheet = workspace.root.parent / "sheet.csv"
        sheet.write_text("term,decision\n" + "".join(f"{term},prune\n" for term in TERMS[::2]))
        run("curate", "import", sheet, workspace=workspace)

    def wait_until_followed(edition, terms):
        snapshot, deadline = open_snapshot(workspace).id, time.monotonic() + 60
        for place, route in enumerate(ROUTES):
            while not any(each.count(f"edition {edition}.") == terms for each in seen[place].copy()):
                assert time.monotonic() < deadline and not [each.result() for each in loads if each.done()]
                time.sleep(0.02)
            whole[place].add(fetch(server, *route, snapshot))

    with ThreadPoolExecutor(6) as pool:
        loads = [pool.submit(load, place % 3) for place in range(6)]
        try:
            wait_until_followed(1, 25)
            rebuild(2)
            wait_until_followed(2, 25)
            prune_several()
            wait_until_followed(2, 12)
            rebuild(3)  # which also removes the first store
            wait_until_followed(3, 12)
        finally:
            done.set()
    for each in loads:
        each.result()
    assert seen == whole
    assert list(map(len, whole)) == [4, 4, 4]


def test_many_clients_get_what_one_would(server):
    answers = [{"post": p, "who": w, "says": "ab"[(p * w + p // 3) % 2]} for p in range(12) for w in range(3)]
    asked = [("/v1/agreement", {"answers": answers, "post": "post", "annotator": "who", "answer": "says"})] * 2
    for number in range(24):
        posts = [f"{'so ' * place}z{'o' * (number % 5)}rp, gl1m folk, blorp {number}" for place in range(20)]
        query = f"SELECT * {{ ?s ?p ?o }} OFFSET {number} LIMIT {10 + number}"
        asked += [
            ("/v1/enrich", {"posts": posts, "lang": ["en", "nl", ["en", "nl"]][number % 3], "all": number % 2 == 0}),
            ("/v1/enrich", {"text": posts[number % 20], "format": ["json", "html", "csv"][number % 3]}),
            (f"/v1/terms?q={'zgbl'[number % 4]}&limit={1 + number % 3}", None),
            (f"/sparql?{urlencode({'query': query, 'format': ['json', 'xml', 'csv'][number % 3]})}", None),
        ]
    with ThreadPoolExecutor(12) as pool:
        together = list(pool.map(lambda each: fetch(server, *each), asked))
    assert together == [fetch(server, *each) for each in asked]
