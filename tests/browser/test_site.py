"""The reading pages, built with warnings as errors, under a sub-path of a plain file server."""

import re
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import nbformat
import pytest
from playwright.sync_api import expect

from lessons import NOTEBOOKS, ROOT, pictures
from slimeml import languages
from slimeml.exercises import lesson06

pytestmark = pytest.mark.slow

pytest.importorskip("myst_nb", reason="needs the site's tools, which uv run installs")

LESSONS = [
    path.relative_to(NOTEBOOKS)
    for folder in [".", *languages.available()]
    for path in sorted((NOTEBOOKS / folder).glob("*.ipynb"))
]
PROSE = """article => {
    const copy = article.cloneNode(true)
    copy.querySelectorAll("pre, code, style").forEach(part => part.remove())
    return copy.textContent
}"""
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
A4_TEXT = 673  # pixels between the margins


@pytest.fixture(scope="module")
def folder(browser, tmp_path_factory):
    built = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "sphinx", "-M", "html", ".", built, "-c", "docs/site"]
    subprocess.run([*command, "-W", "-q"], cwd=ROOT, check=True)
    return built / "html"


@pytest.fixture(scope="module")
def site(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/html/"
        server.shutdown()


@pytest.fixture
def visit(browser, site):
    """Opens a page. No page may throw an error, miss a file or ask for one outside the site."""
    faults = []

    def open_page(address):
        page.goto(site + address)
        page.evaluate("async () => { await window.MathJax?.startup.promise }")
        return page

    with browser.new_page(viewport={"width": 1366, "height": 650}) as page:
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(site) or faults.append(r.url))
        page.on("response", lambda r: r.status < 400 or faults.append(r.url))
        yield open_page
    assert not faults


def live_cells(links, site, lesson):
    """The id of the cell that each link opens, once it is known to open this live lesson."""
    found = []
    for address in links.evaluate_all("all => all.map(a => a.href)"):
        assert address.startswith(f"{site}live/lab/index.html?")
        query = parse_qs(urlsplit(address).query)
        assert query["path"] == [lesson]
        found += query.get("cell", [None])
    return found


@pytest.mark.parametrize("path", LESSONS, ids=str)
def test_a_lesson_is_whole_and_fits_and_leads_to_its_live_cells(visit, site, path):
    notebook = nbformat.read(NOTEBOOKS / path, as_version=4)
    page = visit((path.parent / "notebooks" / f"{path.stem}.html").as_posix())
    assert page.locator(".math").count() == page.locator(".math > mjx-container").count()
    assert not page.locator("mjx-merror").count()
    prose = page.locator("article").evaluate(PROSE)
    assert not re.findall(r".{0,20}(?:\$|\*\*|\\[a-z]|&#|Not started|Solved so far).{0,20}", prose)

    figures = page.locator(".still")
    english = pictures(nbformat.read(NOTEBOOKS / path.name, as_version=4))
    for bundle, original, figure in zip(pictures(notebook), english, figures.all(), strict=True):
        numbers, image = bundle["text/plain"].strip(), figure.locator("img").first
        assert image.evaluate("image => image.naturalWidth && image.alt.length > 5")
        if re.search("Click|Press", original["text/plain"]):  # a still has no box and no button
            assert not figure.locator(".readout").count()
        elif "\\" in numbers:
            assert figure.locator(".readout mjx-container").is_visible()
        elif numbers and not numbers.startswith("<Figure"):
            assert figure.locator(".readout").inner_text().strip() == numbers

    def opened(selector):
        return live_cells(page.locator(selector), site, path.as_posix())

    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    drawn = [c.id for c in code for output in c.outputs if "image/png" in output.get("data", {})]
    exercises = [cell.id for cell in code if "exercise" in cell.metadata.get("tags", [])]
    assert opened(".live-notice a") == [None]
    assert opened(".still .panels") == opened(".still .live-link a") == drawn
    assert opened(".tag_exercise .live-link a") == exercises
    assert set(opened(".reveal a")) <= set(drawn)
    asked = [cell for cell in code if cell.source.endswith(".ask()")]
    assert page.locator(".question, .prediction").count() == len(asked)

    page.locator("details").evaluate_all("all => all.forEach(fold => fold.open = true)")
    for width in (1366, 768, 375):
        page.set_viewport_size({"width": width, "height": 650})
        assert page.evaluate(OVERFLOW) == 0

    page.set_viewport_size({"width": A4_TEXT, "height": 650})
    page.emulate_media(media="print")
    assert not page.locator(".skip-to-content, .live-link, .reveal").filter(visible=True).count()
    cut_off = f"""all => all.filter(e => e.getBoundingClientRect().right > {A4_TEXT + 1}
        || e.scrollWidth > e.clientWidth + 1 && e.tagName == "PRE").map(e => e.textContent)"""
    assert not page.locator("article :is(mjx-math, table, pre, img)").evaluate_all(cut_off)


def test_every_link_leads_to_a_file_and_a_heading_and_no_answers_are_published(folder):
    pages = {path: path.read_text(encoding="utf-8") for path in folder.rglob("*.html")}
    ids = {path: set(re.findall(r' id="([^"]+)"', text)) for path, text in pages.items()}
    for path, text in pages.items():
        for address in set(re.findall(r' (?:href|src)="([^"]+)"', text)):
            link = urlsplit(address)
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            if not link.scheme and target != folder / "live/lab/index.html":
                assert target.is_file(), (path, address)
                if link.fragment and "_modules" not in path.parts:
                    assert unquote(link.fragment) in ids[target], (path, address)
    assert not [*folder.rglob("*_answer*"), *folder.rglob("*.py"), *folder.rglob("week*")]


@pytest.mark.parametrize("width", [1366, 375])
def test_the_first_screen_leads_to_the_live_course_and_the_lessons(visit, site, width):
    page = visit("index.html")
    page.set_viewport_size({"width": width, "height": 650})
    live, read = (page.get_by_role("link", name=name) for name in ("Start the live", "Read the l"))
    for link in (live, read):
        expect(link).to_be_in_viewport()
    assert live_cells(live, site, "00_start_here.ipynb") == [None]
    read.click()
    expect(page.locator("h1")).to_contain_text("Start here")


def test_a_phone_shows_panels_one_under_another(visit):
    page = visit("notebooks/06_basis_functions.html")
    panels = page.locator(".still").first.locator("img").all()
    left, right = (panel.bounding_box() for panel in panels)
    assert left["y"] == pytest.approx(right["y"], abs=1)
    page.set_viewport_size({"width": 375, "height": 650})
    top, bottom = (panel.bounding_box() for panel in panels)
    assert bottom["y"] >= top["y"] + top["height"] - 1
    assert min(top["width"], bottom["width"]) > 300


def test_a_question_explains_the_option_picked_with_the_keyboard(visit):
    card = visit("notebooks/06_basis_functions.html").locator(".question").first
    for option, fold in zip(
        lesson06.still_linear.options, card.locator("details").all(), strict=True
    ):
        assert option.why not in card.inner_text()
        fold.locator("summary").press("Enter")
        lead = "✓ Right." if option.is_right else "✗ Not this one."
        assert f"{lead} {option.why}" in " ".join(fold.inner_text().split())


def test_a_prediction_is_compared_with_the_option_picked_and_is_then_final(visit):
    page = visit("notebooks/06_basis_functions.html")
    card = page.get_by_role("group", name="What shape will its residuals make?")
    result = page.locator(".reveal").first
    for _ in "open", "close":  # with no guess, so a guess can still be made
        result.locator("summary").press("Enter")
    card.get_by_role("radio", name="A line that goes up").press("Space")
    result.locator("summary").press("Enter")
    expect(result.get_by_text("Your guess was different: B.").first).to_be_visible()
    expect(result.get_by_text("The answer: C. A wave")).to_be_visible()
    expect(card.get_by_role("radio").first).to_be_disabled()
    figure = page.locator(".still .panels").first.get_attribute("href")
    assert result.get_by_role("link").get_attribute("href") == figure


def test_a_screen_reader_hears_the_formula_in_an_option(visit):
    page = visit("notebooks/01_bread_price.html")
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")
    names = [node.get("name", {}).get("value") for node in tree["nodes"]]
    assert "B. No, I must move w again" in names


def test_a_typed_guess_is_compared_with_the_answer(visit):
    name, task = next(
        (name, task) for name, task in vars(lesson06).items() if getattr(task, "within", 0)
    )
    full_width = {ord(c): ord(c) + 0xFEE0 for c in "0123456789."}
    for typed, said in [
        (str(task.answer).translate(full_width), "was right"),
        (str(task.answer + task.within), "was close"),
        (str(task.answer + 2 * task.within), "too high"),
        ("−1000", "too low"),
        ("<b>many</b>", None),
    ]:
        page = visit("notebooks/06_basis_functions.html")
        card, result = page.locator(f"#guess-{name}"), page.locator(f"[data-guess=guess-{name}]")
        card.get_by_label("Your guess").fill(typed)
        result.locator("summary").click()
        if said:
            expect(result.locator("[data-outcome]:visible")).to_contain_text(f"{said}: {typed}")
        else:
            expect(card.get_by_role("status")).to_contain_text("only a number")
            expect(card.get_by_label("Your guess")).to_be_enabled()


def test_an_instruction_to_run_code_is_followed_by_a_link(visit):
    page = visit("notebooks/00_start_here.html")
    after = page.locator("p:has-text('Change the code.') + *")
    expect(after.get_by_role("link")).to_have_text("Do this in the live lesson")


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("double descent", "10_"),
        ("sigmoid", "03_"),
        ("residuals", "01_"),
        ("cross validation", "07_"),
        ("regularization", "07_"),
        ("normal equation", "02_"),
        ("ROC", "15_"),
        ("eigenvalue", "refresher"),
        ("LinearRegression", "reference.html#slimeml.LinearRegression"),
        ("install", "install"),
        ("二重降下", "10_"),
    ],
)
def test_search_puts_the_page_that_explains_a_term_first(visit, query, first):
    results = visit(f"search.html?q={query}").locator("#search-results")
    assert first in results.locator("a").first.get_attribute("href")
    assert not re.search(r"\\[a-z(]|\ufffc", results.inner_text())


@pytest.mark.parametrize(
    ("language", "query", "first"),
    [
        ("zh", "过拟合", "07_"),
        ("zh", "什么是过拟合", "07_"),
        ("zh", "残差", "01_"),
        ("ja", "基底関数", "06_"),
        ("ja", "過学習", "07_"),
        ("ja", "ハイパーパラメーター", "06_"),
        ("ja", "二重降下", "10_"),
    ],
)
def test_search_finds_words_in_text_without_spaces(visit, site, language, query, first):
    link = visit(f"{language}/search.html?q={query}").locator("#search-results a").first
    assert link.evaluate("link => link.href").startswith(f"{site}{language}/notebooks/{first}")


def test_search_takes_any_text(visit):
    page = visit("index.html")
    for query in ["mathbf", "((", "<img src=x> zzzz"]:
        page.locator(".sidebar-search").fill(query)
        page.keyboard.press("Enter")
        expect(page.locator(".search-again input")).to_have_value(query)
        expect(page.get_by_role("status")).to_have_text("No page has these words.")
