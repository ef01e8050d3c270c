"""Real labelling tools on loopback, as `install` sets them up, and what both are given to label."""

import json
import os
import re
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from study.agreement.reading import Reader
from study.agreement.settings import Settings

PATIENCE = 180_000  # milliseconds, for a slow machine

LEXICON = """term,definition,labels,url
zorp,An invented insult for a visitor from space.,slur,https://example.org/zorp
glim folk,An invented name for <b>people</b> & their lamps; data: $none.,derogatory,
"""
# Each post, and the words to underline in it.
POSTS = {
    "007": ("  😀😀 the zorp is here", ["zorp"]),
    "1269431928295391232": ("one\r\ntwo\r\n👩🏽‍🚒 the z0rps and  glim\r\nfolk are here", ["z0rps", "glim\r\nfolk"]),
    "markup": ("<script>alert(1)</script> &amp; data: {{7*7}} $text\u2028<b>zorp</b> was here", ["zorp"]),
    "quiet": ("nothing to define here", []),
}
# The word that everyone marks in each: one that we have underlined too, or else the last.
MARKED = dict.fromkeys(POSTS, "here") | {"007": "zorp"}
QUESTIONNAIRE = """format = 1
title = "<i>Zorps</i> & {{7*7}}"
instructions = "Earn $5 & read <b>all</b> of it 😀"

[[questions]]
id = "rude"
text = "Is it <rude> & worth $text {{7*7}}?"
type = "single"
options = [{ id = "yes", label = "It's rude", help = "says \\"so\\"" }, { id = "no", label = "Polite" }]

[[questions]]
id = "how"
text = "How so?"
type = "multiple"
when = { question = "rude", any_of = ["yes"] }
options = [{ id = "name", label = "Calls names" }, { id = "threat", label = "Threatens" }]

[[questions]]
id = "place"
text = "Which word gives the place?"
type = "words"

[[questions]]
id = "remark"
text = "Anything else?"
type = "text"
may_skip = true
"""
# Whether each annotator finds each post rude. They differ on one post without definitions, and on none with them.
RUDE = {
    "before": {"ann": [True, True, False, False], "bob": [True, True, True, False]},
    "after": {"ann": [True, True, True, False], "bob": [True, True, True, False]},
}

# Where the last occurrence of a word in an element is on the screen, once the page has stopped moving.
LOCATE = """async (element, word) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let found;
  while (walker.nextNode()) if (walker.currentNode.data.includes(word)) found = walker.currentNode;
  const range = document.createRange(), at = found.data.lastIndexOf(word);
  range.setStart(found, at);
  range.setEnd(found, at + word.length);
  let box, earlier;
  do {
    earlier = range.getBoundingClientRect();
    await new Promise(resume => setTimeout(() => requestAnimationFrame(resume), 300));
    box = range.getBoundingClientRect();
  } while (box.top !== earlier.top || box.left !== earlier.left);
  return [box.left, box.right, box.top + box.height / 2];
}"""


@pytest.fixture(scope="session")
def tools(need):
    folder = os.environ.get("GLOSSATOR_TEST_TOOLS")
    need(
        folder and Path(folder).is_dir(), "Label Studio and Potato: export GLOSSATOR_TEST_TOOLS=$(tests/tools/install)"
    )
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def study(make_workspace, run, tmp_path_factory):
    """A before and after study of POSTS: `.write` makes a phase's files, and the rest look at pages and answers."""
    folder, workspace = tmp_path_factory.mktemp("study"), make_workspace(LEXICON)
    posts, questionnaire = folder / "posts.jsonl", folder / "questions.toml"
    rows = ({"id": id, "text": text, "thread": "<On> space", "old": "OLD-LABEL"} for id, (text, _) in POSTS.items())
    posts.write_text("".join(json.dumps(row) + "\n" for row in rows))
    questionnaire.write_text(QUESTIONNAIRE, encoding="utf-8")

    def write(format, phase, output):
        options = ["--questionnaire", questionnaire, "--column", "thread", *(["--plain"] if phase == "before" else [])]
        run("enrich", posts, "--format", format, "-o", output, *options, workspace=workspace)

    def check_page(page, post, phase, underlined):
        text, words = POSTS[post]
        words = words if phase == "after" else []
        assert [" ".join(each.replace("\u200b", "").split()) for each in underlined] == [
            " ".join(each.split()) for each in words
        ]
        shown = " ".join(page.inner_text("body").replace("\u2060", "").replace("\u200b", "").split())
        shown = shown.replace("\uff1c", "<")  # Potato's stand-in, where words are marked
        assert ("An invented insult for a visitor from space. lexicon" in shown) == bool(words)
        assert ("An invented name for <b>people</b> & their lamps; data: $none." in shown) == (len(words) == 2)
        for part in (*text.split(), "thread: <On> space", "Is it <rude> & worth $text {{7*7}}?", 'says "so"'):
            assert part in shown
        assert "OLD-LABEL" not in page.content()
        assert words or "An invented" not in page.content()

    def check_report(*args):
        options = ["--questionnaire", questionnaire, "--format", "json", "--resamples", "0"]
        report = json.loads(run("study", "agreement", *args, *options).stdout)
        alphas = {each["question"]: [phase["alpha"] for phase in each["phases"]] for each in report["questions"]}
        # Of 8 answers 5 are yes, and one post has one of each: 1 - 7 * 1 / (5 * 3).
        assert alphas["rude"] == pytest.approx([8 / 15, 1])
        assert alphas["place"] == pytest.approx([1, 1])
        assert [name for name in alphas if "gloss" in name.lower() or name == "remark"] == []

    def check_marks(sources):
        """Everyone marked one word, so anything else is a wrong offset or one of our spans."""
        responses = [response for source in sources for response in Reader(Settings()).responses(source)]
        assert len(responses) == 16
        for response in responses:
            start = POSTS[response.post][0].rindex(MARKED[response.post])
            assert [(span["start"], span["end"]) for span in response.values["place"]] == [(start, start + 4)]

    def select(page, element, post):
        element.scroll_into_view_if_needed()
        left, right, middle = element.evaluate(LOCATE, MARKED[post])
        page.mouse.move(left + 1, middle)
        page.mouse.down()
        page.mouse.move(right - 1, middle, steps=3)
        page.mouse.up()

    checks = {"check_page": check_page, "check_report": check_report, "check_marks": check_marks}
    return SimpleNamespace(
        posts=POSTS, rude=RUDE, posts_file=posts, workspace=workspace, write=write, select=select, **checks
    )


@pytest.fixture
def visit(browser):
    """`visit(url)` is a new person's page, which reaches that server alone."""
    with ExitStack() as stack:

        def open_page(url):
            context = stack.enter_context(browser.new_context(viewport={"width": 1200, "height": 1500}))
            context.set_default_timeout(PATIENCE)
            # Label Studio's server calls out when it is asked for tips.
            outside = re.compile(rf"^(?!http://{re.escape(urlsplit(url).netloc)}/)|heidi-tips")
            context.route(outside, lambda route: route.abort())
            page = context.new_page()
            page.goto(url)
            return page

        yield open_page
