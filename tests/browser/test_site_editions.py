"""A language is added to the reading pages by its files alone. This adds a small Korean edition."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from playwright.sync_api import expect

from lessons import ROOT
from slimeml.exercises import lesson06

pytestmark = pytest.mark.slow

pytest.importorskip("myst_nb", reason="needs the site's tools, which uv run installs")

LESSON = "06_basis_functions.ipynb"
MESSAGES = {
    "English": "한국어",
    "On this page": "이 페이지",
    "Question.": "질문.",
    lesson06.still_linear.prompt: "선형이 아닌 모델은 $w^2$?",
}
FILES = {
    "README.md": "# slimeml\n\nA course.\n",
    "CHANGELOG.md": "# Changelog\n",
    "docs/install.md": "# Installing\n\n## Offline\n",
    "docs/teaching.md": "# Teaching\n\n[The answer](../projects/a_answer.ipynb)\n",
    "docs/ko/README.md": f"# slimeml\n\n강좌. [수업](../../notebooks/ko/{LESSON}#직선)\n",
    "docs/ko/teaching.md": "# 안내\n\n[설치](install.md#offline) [숙제](../../homework/a.py)\n",
    "homework/a.py": "",
    "projects/a_answer.ipynb": "",
}


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    root = tmp_path_factory.mktemp("repository")
    for part in ("slimeml", "tools", "docs/site"):
        shutil.copytree(ROOT / part, root / part, ignore=shutil.ignore_patterns("LC_MESSAGES"))
    for name in [*FILES, "notebooks/ko/", "slimeml/languages/ko/LC_MESSAGES/"]:
        (root / os.path.dirname(name)).mkdir(parents=True, exist_ok=True)
    for name, text in FILES.items():
        (root / name).write_text(text, encoding="utf-8")

    catalogue = Catalog("ko", fuzzy=False)
    for english, korean in MESSAGES.items():
        catalogue.add(english, korean)
    with (root / "slimeml/languages/ko/LC_MESSAGES/slimeml.mo").open("wb") as file:
        write_mo(file, catalogue)

    def write(folder, text):
        question = nbformat.v4.new_code_cell("practice.still_linear.ask()", id="question")
        cells = [nbformat.v4.new_markdown_cell(text, id="text"), question]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), root / folder / LESSON)

    write("notebooks", "# Bases\n\nText.\n\n## A line")
    write("notebooks/ko", "# 기저\n\n**해 보세요。**점과**「선」**을 [아래](#A-line)\n\n## 직선")
    command = [sys.executable, "-m", "sphinx", "-M", "html", ".", "site", "-c", "docs/site"]
    subprocess.run([*command, "-W", "-q"], cwd=root, check=True)
    return root / "site/html"


@pytest.fixture
def page(browser, site):
    with browser.new_page(offline=True, viewport={"width": 1366, "height": 768}) as page:
        page.goto((site / "notebooks/06_basis_functions.html").as_uri())
        page.get_by_role("link", name="한국어").click()
        yield page


def test_the_switch_opens_the_same_page_with_all_of_its_words_translated(page, site):
    expect(page.locator("h1")).to_contain_text("기저")
    assert page.locator("html").get_attribute("lang") == "ko"
    expect(page.locator(".toc-title")).to_have_text("이 페이지")
    expect(page.get_by_placeholder("검색")).to_be_visible()
    expect(page.locator(".question")).to_contain_text("질문. 선형이 아닌 모델은")
    expect(page.locator(".question mjx-container")).to_be_visible()
    expect(page.locator("section > p > strong")).to_have_text(["해 보세요。", "「선」"])
    live = page.locator(".live-notice a").evaluate("link => link.href")
    assert live == f"{site.as_uri()}/live/lab/index.html?path=ko/{LESSON}"
    page.get_by_role("link", name="English").click()
    expect(page.locator("h1")).to_contain_text("Bases")


def test_links_reach_headings_in_either_language_and_the_english_manual(page, site):
    page.get_by_role("link", name="아래").click()
    expect(page.locator(":target h2")).to_contain_text("직선")
    page.goto((site / "ko/index.html").as_uri())
    page.get_by_role("link", name="수업").click()
    expect(page.locator(":target h2")).to_contain_text("직선")
    expect(page.locator(".sidebar-tree [lang=en]")).to_contain_text("Installing")
    page.locator(".sidebar-tree").get_by_role("link", name="안내").click()
    page.get_by_role("link", name="설치").click()
    expect(page.locator(":target h2")).to_contain_text("Offline")
    page.get_by_role("link", name="한국어").click()
    expect(page).to_have_url((site / "ko/index.html").as_uri())


def test_search_finds_a_part_of_a_word(page):
    page.get_by_placeholder("검색").fill("보세")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results a")).to_have_text("기저")


def test_a_link_does_not_publish_homework_or_a_model_answer(site):
    assert not [*site.rglob("a.py"), *site.rglob("a_answer*")]
    assert "The answer" in (site / "docs/teaching.html").read_text(encoding="utf-8")
