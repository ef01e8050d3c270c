import pytest

from workspace.tokens import ensure_tokens

pytestmark = pytest.mark.real


@pytest.fixture
def page(browser, server):
    """On a phone. Nothing may break the content policy, run, or load from elsewhere."""
    with browser.new_context(viewport={"width": 360, "height": 700}, base_url=server.url) as context:
        page, trouble = context.new_page(), []
        page.on("console", lambda message: "Content Security Policy" in message.text and trouble.append(message.text))
        page.on("dialog", lambda dialog: trouble.append(dialog.message))
        page.on("request", lambda request: request.url.startswith(server.url) or trouble.append(request.url))
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert trouble == []


def test_a_pasted_post_is_underlined_and_glossed(page):
    text = "\nשלום 😀 zorps </textarea><script>alert(1)</script>"
    assert "default-src 'none'" in page.goto("/").headers["content-security-policy"]
    page.get_by_label("Paste a post").fill(text)
    page.get_by_role("button", name="Explain").click()
    assert page.locator("mark").inner_text() == "zorps"
    assert page.locator("mark").evaluate("mark => getComputedStyle(mark).textDecorationLine") == "underline"
    assert page.locator(".post-text").evaluate("text => getComputedStyle(text).direction") == "rtl"
    assert "visitor from space" in page.get_by_label("Glossary").inner_text()
    assert page.get_by_label("Paste a post").input_value() == text


def test_a_post_past_the_limit_is_kept_in_the_form(page):
    page.goto("/")
    page.get_by_label("Paste a post").fill("z" * 501)
    page.get_by_role("button", name="Explain").click()
    assert "limits.post_characters" in page.get_by_role("alert").inner_text()
    assert page.get_by_label("Paste a post").input_value() == "z" * 501


def test_a_term_is_found_shown_as_text_and_queried(page):
    page.goto("/terms")
    page.get_by_label("Label").select_option("coded")
    page.get_by_role("button", name="Search").click()
    page.get_by_role("link", name="a/b <i>").click()
    assert "<script>alert(1)</script>" in page.get_by_role("listitem").inner_text()
    assert page.locator("a[href^=javascript]").count() == 0
    page.get_by_role("link", name="See its triples").click()
    assert "ontolex:LexicalSense" in page.get_by_label("Result").inner_text()


def test_the_query_page_runs_an_example_and_shows_an_error(page):
    page.goto("/sparql")
    page.get_by_role("link", name="Slurs aimed at").click()
    assert page.locator("caption").inner_text() == "0 rows"
    page.get_by_label("query").fill("SELECT nothing")
    page.get_by_role("button", name="Run").click()
    assert "not valid SPARQL" in page.get_by_role("alert").inner_text()
    page.get_by_label("query").fill("SELECT * { ?a ?b ?c . ?d ?e ?f } LIMIT 1500")
    page.get_by_role("button", name="Run").click()
    assert page.locator("caption").inner_text() == "Only the first 1,000 of 1,500 rows"


def test_a_browser_answers_the_challenge_with_the_token(browser, server):
    login = {"username": "me", "password": ensure_tokens(server.workspace).read}
    with browser.new_context(http_credentials=login, extra_http_headers={"X-Forwarded-For": "192.0.2.1"}) as context:
        page = context.new_page()
        page.goto(server.url)
        page.get_by_label("Paste a post").fill("a zorp")
        page.get_by_role("button", name="Explain").click()
        assert page.locator("mark").inner_text() == "zorp"
