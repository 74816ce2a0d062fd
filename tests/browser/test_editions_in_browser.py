"""Each other language in real JupyterLab: from the launcher to a solved lesson, and every slide."""

import inspect
import re
import runpy
from pathlib import Path
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

import lab
import lessons
from slides import SCREEN, Show, broken_formulas
from slimeml import languages
from slimeml.exercises import lesson06
from slimeml.exercises.question import Question

pytestmark = pytest.mark.slow
ANSWERS = Path(__file__).parents[1] / "exercises" / "answers" / "lesson06.py"


@pytest.fixture(scope="module", params=languages.available()[1:])
def language(request):
    return request.param


@pytest.fixture(scope="module")
def server(browser, language, tmp_path_factory):
    with lab.serve(tmp_path_factory.mktemp("course"), f"--language={language}") as running:
        yield running


@pytest.mark.parametrize("name", [path.name for path in lessons.find("")])
def test_it_runs_with_its_bold_and_every_slide_fits(browser, server, language, name):
    lesson = lab.Notebook(browser.new_page(viewport=SCREEN), server, f"{language}/{name}")
    try:
        assert lesson.errors() == []
        prose = lesson.page.locator(".jp-RenderedMarkdown, .slime-card").evaluate_all(
            """parts => parts.map(part => {
                const copy = part.cloneNode(true);
                const notProse = "code, pre, style, mjx-container, .slime-option button";
                copy.querySelectorAll(notProse).forEach(e => e.remove());
                return copy.textContent;
            })"""
        )
        assert [text for text in prose if re.search(r"\*\*|\$", text)] == []
        show = Show(lesson)
        assert [fault for _ in show for fault in show.faults()] == []
        assert broken_formulas(lesson.page) == []
    finally:
        lesson.close()


def test_a_student_goes_from_the_launcher_to_a_solved_lesson_06(browser, server, language):
    tr, answers = languages.catalogue(language).gettext, runpy.run_path(str(ANSWERS))
    with browser.new_page(viewport=SCREEN) as page:
        page.set_default_timeout(lab.TIMEOUT * 1000)
        page.goto(f"{server.url}?token={server.token}")
        page.locator(".jp-Notebook:visible .slimeml-explorer").wait_for()
        assert page.url.endswith(f"/{language}/00_start_here.ipynb")
        assert not re.search("File|Edit|Run", page.locator("#jp-MainMenu").inner_text())

        page.get_by_role("link", name="06", exact=True).first.click()
        notebook, tasks = page.locator(".jp-Notebook:visible"), lesson06.lesson.tasks
        progress = tr("Solved so far: {solved} of {total}")
        card = notebook.locator(".slime-progress")
        card.get_by_text(progress.format(solved=0, total=len(tasks))).wait_for()
        expect(page.locator('[data-command="slimeml:slides"]:visible')).to_have_text(tr("Slides"))
        fold = "getComputedStyle(document.body).getPropertyValue('--slimeml-show-code')"
        assert page.evaluate(fold) == f'"{tr("Show code")}"' != '"Show code"'
        questions = iter(notebook.locator(".slime-question").all())
        for name, task in tasks.items():
            if isinstance(task, Question):
                right = [option.is_right for option in task.options].index(True)
                next(questions).get_by_role("button").nth(right).click()
            else:
                check = f"@practice.{name}.check"
                notebook.locator(".cm-content", has_text=check).click()
                page.keyboard.press("ControlOrMeta+a")
                page.keyboard.insert_text(
                    f"import math\n{check}\n{inspect.getsource(answers[name])}"
                )
                page.keyboard.press("Shift+Enter")
        card.get_by_text(progress.format(solved=len(tasks), total=len(tasks))).wait_for()


def test_links_lead_to_translated_headings_in_another_notebook_and_in_the_same_one(
    browser, server, language
):
    name = f"{language}/09_trendlines_and_your_data.ipynb"
    lesson = lab.Notebook(browser.new_page(viewport=SCREEN), server, name)
    notebook = lesson.page.locator(".jp-Notebook:visible")
    for selector in 'a[href*="refresher.ipynb"][href*="#"]', 'table a[href^="#"]':
        link = notebook.locator(selector).last
        heading = unquote(link.get_attribute("href").partition("#")[2])
        link.click()
        expect(notebook.locator(f'h2[data-jupyter-id="{heading}"]')).to_be_in_viewport()
    lesson.close()
