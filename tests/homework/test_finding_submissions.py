"""Folders and zips, as learning platforms and students make them."""

import io
import json
import zipfile

import pytest
from made_up_class import answered, as_bytes, code, hand_in

from slimeml.homework import submissions
from slimeml.homework.submissions import DAMAGED, EMPTY, LINK, NOT_A_NOTEBOOK, TOO_DEEP, TOO_LARGE
from slimeml.homework.table import as_text

NOTEBOOK = json.dumps({"cells": [code("x = 1")]}).encode()


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def found(source):
    return [(s.student, s.fault) for s in submissions.collect(source, lambda _: False)]


def in_zip(tmp_path, content):
    (tmp_path / "class.zip").write_bytes(content)
    return found(tmp_path / "class.zip")


BLACKBOARD = "Week 1_student_0{}_attempt_2027-01-02-10-00-00"
LAYOUTS = {
    "Moodle": (
        [
            "学生甲_101_assignsubmission_file_/week1.ipynb",
            "学生甲_101_assignsubmission_onlinetext_/onlinetext.html",
            "学生甲_102_assignsubmission_file_week1.ipynb",
        ],
        ["学生甲 101", "学生甲 102"],
    ),
    "Canvas": (
        ["student01_1001_5001_week1.ipynb", "student_02_LATE_1002_5002_week1-1.ipynb"],
        ["student01 1001", "student_02 1002"],
    ),
    "Blackboard": (
        [BLACKBOARD.format(n) + end for n in (1, 2) for end in (".txt", "_week1.ipynb")],
        ["student_01", "student_02"],
    ),
    "a folder for each, inside one more": (
        [
            "ML_2027_101_week1/student_01/work/week1.ipynb",
            "ML_2027_101_week1/student_01/work/helpers.py",
            "ML_2027_101_week1/student_01/.ipynb_checkpoints/week1-checkpoint.ipynb",
            "ML_2027_101_week1/student_02/.ipynb",
            "ML_2027_101_week1/.DS_Store",
            "__MACOSX/ML_2027_101_week1/student_01/._week1.ipynb",
        ],
        ["student_01", "student_02"],
    ),
    "two groups": (
        [f"group_{n // 4}/student.{n}.ipynb" for n in range(8)],
        [f"student.{n}" for n in range(8)],
    ),
    "downloaded twice, and renamed": (
        ["student_01.ipynb", "student_01 (1).ipynb", "student_02.ipynb.json"],
        ["student_01", "student_01", "student_02"],
    ),
}


@pytest.mark.parametrize(("names", "students"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_layout_gives_its_students(tmp_path, names, students):
    files = {name: NOTEBOOK if "ipynb" in name else b"text" for name in names}
    expected = [(student, "") for student in students]
    assert found(hand_in(tmp_path / "folder", files)) == expected
    assert in_zip(tmp_path, zipped(files)) == expected
    assert in_zip(tmp_path, zipped({"download.zip": zipped(files)})) == expected


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("gbk", ["学生乙", "学生甲"]), ("cp932", ["がくせい表", "学生甲"]), ("utf-8", ["学生甲"])],
)
def test_names_in_a_zip_that_does_not_say_its_encoding(tmp_path, encoding, names):
    raw = [name.encode(encoding) for name in names]
    stand_ins = [chr(ord("Q") + i) * len(name) for i, name in enumerate(raw)]
    content = zipped({f"{name}/week1.ipynb": NOTEBOOK for name in stand_ins})
    for stand_in, name in zip(stand_ins, raw, strict=True):
        content = content.replace(stand_in.encode(), name)
    assert in_zip(tmp_path, content) == [(name, "") for name in names]


def test_each_bad_member_has_its_reason(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "LARGEST", 10**6)
    deep = NOTEBOOK
    for name in "a.ipynb", "b.zip", "c.zip":
        deep = zipped({name: deep})
    files = {
        "1.ipynb": b" " * (10**6 + 1),
        "2.zip": zipped({f"{n}.ipynb": b"" for n in range(5001)}),
        "3.zip": deep,
        "4.zip": b"not a zip",
        "5.zip": zipped({}),
        "6.ipynb": b"[" * 10**5,
        "7.ipynb": b'{"cells": [3]}',
        "8.docx": zipped({"word.xml": b""}),
        "9.zip": zipped({"inner/week1.ipynb": NOTEBOOK}),
    }
    faults = [TOO_LARGE, TOO_LARGE, TOO_DEEP, DAMAGED, EMPTY, DAMAGED, DAMAGED, NOT_A_NOTEBOOK, ""]
    assert in_zip(tmp_path, zipped(files)) == list(zip("123456789", faults, strict=True))


def test_one_name_twice_in_a_zip_gives_two_rows(tmp_path):
    content = zipped({"QQQQ.ipynb": NOTEBOOK, "RRRR.ipynb": NOTEBOOK}).replace(b"RRRR", b"QQQQ")
    (tmp_path / "class.zip").write_bytes(content)
    files = [s.file for s in submissions.collect(tmp_path / "class.zip", lambda _: False)]
    assert files == ["QQQQ.ipynb", "QQQQ.ipynb (2)"]


def test_links_empty_folders_and_scripts(tmp_path):
    hand_in(tmp_path, {"outside.ipynb": NOTEBOOK, "class/student_03.py": b"x = 1"})
    (tmp_path / "class" / "student_01.ipynb").symlink_to(tmp_path / "outside.ipynb")
    (tmp_path / "class" / "student_02").mkdir()
    expected = [("student_01", LINK), ("student_02", EMPTY), ("student_03", "")]
    assert found(tmp_path / "class") == expected


@pytest.mark.parametrize("lost", ["metadata", "first cell of code"])
def test_the_language_is_found_when_one_sign_of_it_is_lost(tmp_path, lost):
    notebook = answered(language="ja")
    notebook.pop("metadata") if lost == "metadata" else notebook["cells"].pop(2)
    (tmp_path / "a.ipynb").write_bytes(as_bytes(notebook))
    assert submissions.collect(tmp_path, lambda _: False)[0].language == "ja"


OLD_CELL = {"cell_type": "code", "language": "python", "input": ["x = 1"], "outputs": []}
OLD = {
    "metadata": {},
    "nbformat": 3,
    "nbformat_minor": 0,
    "worksheets": [{"cells": [OLD_CELL]}],
}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ipynb", OLD),
        ("a.ipynb.txt", NOTEBOOK.decode().encode("utf-16")),
        ("a.ipynb.json", {"metadata": {}, "cells": [code("x = 1")]}),
        ("a.PY", b"x = 1"),
    ],
    ids=["format 3", "UTF-16", "metadata first", "capitals"],
)
def test_the_code_is_found_however_it_was_saved(tmp_path, name, content):
    (submission,) = submissions.collect(hand_in(tmp_path, {name: content}), lambda _: False)
    assert (submission.student, submission.code) == ("a", ["x = 1"])


def test_text_stays_text_in_a_spreadsheet():
    for text in "=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1", "007", "1e5", "1-2", "1" * 18:
        assert as_text(text) == f"'{text}"
    assert as_text("a;=1") == "a;'=1"
    for text in "学生甲", "student-01", "20270123", "01.ipynb":
        assert as_text(text) == text
