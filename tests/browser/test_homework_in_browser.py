"""A student does the homework in JupyterLab, and the file that it saves is marked."""

import csv
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import lab
from slimeml.homework.command import main

SET = str(Path(__file__).parents[1] / "homework" / "small_set")


@pytest.mark.slow
def test_from_the_students_copy_to_a_mark(browser, tmp_path):
    main(["assign", SET, str(tmp_path / "student_01.ipynb")])
    with lab.serve(tmp_path, stock=True) as server:
        notebook = lab.Notebook(page := browser.new_page(), server, "student_01.ipynb")
        page.locator(".jp-CodeCell .cm-content", has_text="def spread").click()
        page.keyboard.press("ControlOrMeta+End")
        for _ in "...":
            page.keyboard.press("Backspace")
        page.keyboard.insert_text("np.var(y)")
        notebook.run_all()
        expect(page.locator(".slime-solved")).to_contain_text("Right on the examples")
        notebook.command("docmanager:save")
        notebook.close()
    subprocess.run([sys.executable, "-m", main.__module__, "mark", SET, tmp_path], check=True)
    (row,) = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert row["total"] == "4"
