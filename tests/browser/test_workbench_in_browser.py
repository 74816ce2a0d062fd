"""The workbench in real JupyterLab, on a stock server, which drops messages over 10 MiB."""

from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

import lab
from slides import SCREEN, Show

INPUTS = Path(__file__).parent.parent / "inputs"
PATIENT = {"timeout": lab.TIMEOUT * 1000}
START = "from slimeml import workbench\nbench = workbench()"
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}


@pytest.fixture(scope="module")
def notebook(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("workbench")
    cell = nbformat.v4.new_code_cell(START)
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=KERNEL), folder / "own.ipynb")
    with lab.serve(folder, stock=True) as server:
        page = browser.new_page(viewport={"width": 1280, "height": 1400})
        notebook = lab.Notebook(page, server, "own.ipynb")
        notebook.run_all()
        yield notebook
        notebook.close()


def upload(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files(path)


def shows(page, name, text):
    expect(page.locator(f".slimeml-{name}")).to_contain_text(text, **PATIENT)


def run(page, code, expression):
    """Run code in the notebook's kernel, and give the text of an expression afterwards."""
    return page.evaluate(
        """async ([code, result]) => {
            const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
            const request = kernel.requestExecute({ code, user_expressions: { result } });
            const { content } = await request.done;
            return content.evalue ?? content.user_expressions.result.data["text/plain"];
        }""",
        [code, expression],
    )


def test_a_japanese_file_shows_the_bread_line_under_its_own_labels(notebook):
    page = notebook.page
    upload(page, INPUTS / "excel-japanese.csv")
    shows(page, "text", "値段 = 0.0962992 × パンの重さ + 15.7515")
    shows(page, "preview", "ひがし屋")
    shows(page, "reading", "cp932")
    shows(page, "code", 'table[["パンの重さ"]], table["値段"]')
    expect(page.locator(".slimeml-picture")).to_be_visible()
    expect(page.locator(".slimeml-alert")).to_be_hidden()
    labels = "[label.get_label_text() for label in (left.xaxis, left.yaxis)]"
    assert run(page, "left = bench.explorer.canvas.axes[0]", labels) == "['パンの重さ', '値段']"

    page.get_by_label("Use of お店").select_option("input")
    shows(page, "text", "0.0970833 × パンの重さ")
    page.locator(".slimeml-explorer select").select_option("polynomial")
    shows(page, "code", "Polynomial(degree=3)")


def test_the_code_on_screen_runs_after_an_upload(notebook):
    page = notebook.page
    upload(page, INPUTS / "clean.csv")
    shows(page, "saved", "uploads/clean.csv")
    shows(page, "code", "uploads/clean.csv")
    code = "y = 'mine'\n" + page.locator(".slimeml-code").text_content()
    assert run(page, code, "y, f'{workbench_model.coef_[0]:.4f}'") == "('mine', '0.0963')"


def test_another_encoding_is_one_click_away(notebook):
    page = notebook.page
    upload(page, INPUTS / "excel-chinese.csv")
    shows(page, "title", "excel-chinese.csv")
    other = page.locator(".slimeml-encodings button").nth(1)
    name = other.text_content().split(",")[0]
    other.click()
    expect(other).to_have_attribute("aria-pressed", "true", **PATIENT)
    shows(page, "preview", name)


def test_a_table_can_be_typed(notebook):
    page = notebook.page
    page.get_by_label("Paste cells").click()
    page.keyboard.type("a,b\n1,4\n2,7\n4,13\n5,16")
    expect(page.get_by_label("Paste cells")).to_have_value("a,b\n1,4\n2,7\n4,13\n5,16")
    shows(page, "text", "b = 3 × a + 1")


def test_the_controls_end_on_what_the_search_found(notebook):
    page = notebook.page
    run(page, "from slimeml import datasets\nbench.load(datasets.cubic(100))", "0")
    run(page, "bench.explorer.draw(basis='Gaussian', count=25)", "0")
    shows(page, "code", "count=25")
    page.get_by_role("button", name="Search for the best settings").click()
    shows(page, "search", "Chose")
    notebook.wait_until_idle()
    shows(page, "code", "Polynomial(degree=3)")
    expect(page.locator(".slimeml-explorer .widget-readout").first).to_have_text("3")


def test_the_code_is_marked_until_it_has_followed_a_slider(notebook):
    page = notebook.page
    run(page, "from slimeml import datasets\nbench.load(datasets.bread())", "0")
    shows(page, "code", "bread")
    expect(page.locator(".slimeml-picture")).to_have_attribute("data-sharp", "true", **PATIENT)
    page.evaluate(
        """() => {
            const code = document.querySelector(".slimeml-code");
            const picture = document.querySelector(".slimeml-picture");
            new MutationObserver((_, observer) => {
                if (picture.dataset.sharp === "true") return;
                window.mark = getComputedStyle(code.parentNode, "::after").content;
                observer.disconnect();
            }).observe(picture, { attributeFilter: ["data-serial"] });
        }"""
    )
    page.get_by_role("slider").last.press("ArrowRight")
    shows(page, "code", "ridge=1e-06")
    expect(page.locator(".slimeml-code")).to_have_css("opacity", "1", **PATIENT)
    assert page.evaluate("window.mark") == '"Being worked out…"'


def test_a_search_shows_progress_and_can_be_stopped(notebook):
    page = notebook.page
    endless = "lambda study: itertools.repeat(bar.Progress(7, 99, 0))"
    run(page, "import itertools\nfrom slimeml.workbench import search_bar as bar", "0")
    assert run(page, f"usual, bar.searching = bar.searching, {endless}", "0") == "0"
    page.get_by_role("button", name="Search for the best settings").click()
    shows(page, "search", "Tried 7 of 99")
    page.get_by_role("button", name="Stop the search").click()
    shows(page, "search", "The search was stopped")
    run(page, "bar.searching = usual", "0")


def test_pasted_cells_stay_text_and_a_doubt_can_be_settled(notebook):
    page = notebook.page
    page.get_by_label("Paste cells").evaluate(
        """(box, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            box.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        "<b>x</b>\t$y$\n1,234\t1\n2,234\t3\n3,234\t5\n",
    )
    shows(page, "alert", "'1,234'")
    page.get_by_label("decimal", exact=True).select_option("comma: 1.234,5")
    shows(page, "text", "$y$ = 2 × <b>x</b> − 1.468")
    shows(page, "preview", "<b>x</b>$y$")


def test_the_weights_stay_text_and_the_diagnostics_are_one_click_away(notebook):
    page = notebook.page
    table = "datasets.bread().replace({'shop': {1: '$a$', 2: '<b>', 3: '<i>'}})"
    run(page, f"from slimeml import datasets\nbench.load({table})", "0")
    shows(page, "preview", "$a$")
    page.get_by_label("Use of shop").select_option("input")
    shows(page, "weights", "shop=<i> − shop=$a$−0.5070.762−2.308 to 1.2940.527")
    page.get_by_role("button", name="diagnostics").click()
    shows(page, "text", "by Cook's distance: row ")
    run(page, "bench.explorer.draw(ridge=1)", "0")
    shows(page, "weights", "move ridge to 0")
    expect(page.locator(".slimeml-weights table")).to_be_hidden()
    page.get_by_role("button", name="the fit").click()


def test_the_penguins_fit_the_page_and_a_wide_table_opens_on_its_target(notebook):
    page = notebook.page
    page.get_by_label("Example").select_option("Palmer penguins")
    for name in "species", "year":
        expect(page.get_by_label(f"Use of {name}")).to_be_in_viewport(ratio=1, **PATIENT)
    wide = "pd.DataFrame(np.random.default_rng(0).random((9, 30))).rename(columns={29: 'y'})"
    assert run(page, f"import numpy as np, pandas as pd\nbench.load({wide})", "0") == "0"
    expect(page.get_by_label("Use of y", exact=True)).to_be_in_viewport(ratio=1, **PATIENT)


def test_a_large_file_arrives_and_a_larger_one_is_refused(notebook, tmp_path):
    page = notebook.page
    rows = "".join(f"{x},{'loaf ' * 20},{2 * x + 1}\n" for x in range(100_000))
    (tmp_path / "large.csv").write_text("x,note,y\n" + rows, encoding="utf-8")
    assert (tmp_path / "large.csv").stat().st_size > 10 * 2**20
    upload(page, tmp_path / "large.csv")
    shows(page, "text", "100,000 training rows, R² = 1.0000.\ny = 2 × x + 1")

    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(101 * 2**20)
    upload(page, tmp_path / "huge.csv")
    shows(page, "alert", "huge.csv is 101.0 MB, over the limit of 100 MB")
    shows(page, "title", "large.csv")


@pytest.mark.slow
def test_it_fits_a_slide(browser, tmp_path):
    slide = {"slideshow": {"slide_type": "slide"}}
    title = nbformat.v4.new_markdown_cell("# Your table", metadata=slide)
    cells = [title, nbformat.v4.new_code_cell(START)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=KERNEL), tmp_path / "own.ipynb")
    with lab.serve(tmp_path) as server:
        page = browser.new_page(viewport=SCREEN)
        notebook = lab.Notebook(page, server, "own.ipynb")
        notebook.run_all()
        show = Show(notebook)
        assert show.faults() == []
        page.get_by_label("Example").select_option("Palmer penguins")
        shows(page, "text", "softmax")
        upload(page, INPUTS / "one-missing-price.csv")
        shows(page, "left-out", "row 13")
        page.get_by_role("button", name="Search for the best settings").click()
        shows(page, "search", "Chose")
        assert show.faults() == []
        for part in "left-out", "picture", "text", "search", "weights-box", "code-heading":
            expect(page.locator(f".slimeml-{part}")).to_be_in_viewport(ratio=0.99)
        page.get_by_role("button", name="diagnostics").click()
        shows(page, "text", "Cook's distance")
        assert show.faults() == []
        notebook.close()
