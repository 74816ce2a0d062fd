"""The workbench, driven by the messages that its page sends."""

import itertools

import numpy as np
import pandas as pd
import pytest
from driving import INPUTS, MISREAD, STRICT, assert_code_reproduces, readout, send, upload

from slimeml import datasets, workbench
from slimeml.workbench.fitting import BASES, RIDGES, SAMPLED_ROWS, WIDTHS, Settings, Study
from slimeml.workbench.selection import Choice, Selection

pytestmark = STRICT
PENGUINS = datasets.penguins()
SIZES = ["bill_length_mm", "flipper_length_mm"]


def test_it_starts_on_mauna_loa(bench, capsys):
    co2 = datasets.co2().dropna()
    assert f"co2 = {np.polyfit(co2.year, co2.co2, 1)[0]:.5f}"[:-1] in readout(bench)
    assert "datasets.co2()" in bench.code
    assert_code_reproduces(bench, capsys)


@pytest.mark.parametrize("path", sorted(INPUTS.glob("*.[ctx]*")), ids=lambda path: path.name)
def test_each_saved_file_gives_the_bread_line(bench, path, capsys):
    state = upload(bench, path)
    x, _, y = (column["name"] for column in state["columns"])
    if "typo" in path.name:
        assert state["left_out"] == [
            "Left out row 5 (“2o”): price is not written like the other numbers."
        ]
        assert "the 10 training rows" in readout(bench)
    else:
        missing = ["Left out row 13: price is empty."] if "missing" in path.name else []
        assert state["left_out"] == missing
        assert readout(bench).endswith(
            f"11 training rows, R² = 0.9926.\n{y} = 0.0962992 × {x} + 15.7515"
        )
    assert_code_reproduces(bench, capsys)


def test_numbers_marked_as_categories_are_one_hot_encoded(bench, capsys):
    send(bench, "example", name="Bread")
    send(bench, "column", column=1, role="input", category=True)
    equation = "0.0970833 × weight + 0.5 × [shop is 2] − 0.507083 × [shop is 3] + 15.5833"
    assert readout(bench).endswith(equation)
    assert_code_reproduces(bench, capsys)


def test_the_equation_is_in_the_tables_units_under_ridge(bench):
    bench.settings = Settings(ridge=1000)
    co2 = datasets.co2().dropna()
    formula = readout(bench).splitlines()[-1].split("=")[1].replace("×", "*").replace("−", "-")
    model = bench.study.fit(bench.settings)[0]
    assert eval(formula, {"year": co2.year.to_numpy()}) == pytest.approx(
        model.predict(co2.year), abs=1e-3
    )


@pytest.mark.parametrize(
    "names", [("重さ\u3000g", "$5 <b>店</b> $", "値段"), ('"net" it\'s', r"a\b", "_y$^$")]
)
def test_names_appear_as_typed(bench, names, capsys):
    table = datasets.bread().set_axis(names, axis=1)
    table[names[1]] = table[names[1]].map({1: "_a", 2: "$^$", 3: "<b>"})
    upload(bench, table.to_csv(sep="\t", index=False))
    state = send(bench, "column", column=1, role="input", category=False)
    assert tuple(column["name"] for column in state["columns"]) == names
    text = bench.explorer.draw().text
    assert all(name in text and name in bench.code.split("X, y =")[1] for name in names)
    left = bench.explorer.canvas.axes[0]
    labels = [left.xaxis.label, left.yaxis.label, *left.get_legend().get_texts()]
    shown = [label.get_text().replace(r"\$", "$").strip() for label in labels]
    assert shown == [names[0], names[2], "$^$", "<b>", "_a"]
    assert_code_reproduces(bench, capsys)


def test_two_numbers_are_classes_and_separation_is_named(bench):
    upload(bench, "x,won\n" + "".join(f"{x},{int(x > 5)}\n" for x in range(12)))
    assert "logistic" in readout(bench) and "separated" not in readout(bench)
    bench.settings = Settings(ridge=0)
    assert "separated" in readout(bench)


@pytest.mark.parametrize(
    "choice",
    [
        Choice(["flipper_length_mm", "species"], "body_mass_g"),
        Choice([*SIZES, "island", "sex"], "body_mass_g"),
        Choice(["flipper_length_mm"], "species"),
        Choice(["body_mass_g"], "sex"),
        Choice(["bill_depth_mm", "year"], "species", ["year"]),
    ],
)
def test_every_basis_draws_at_the_ends_of_its_sliders(bench, choice, capsys):
    bench.load(PENGUINS[::8])
    bench.choose(choice)
    for basis, end in zip(BASES, itertools.cycle([0, -1])):
        bench.settings = Settings(basis, 1000 if end else 1, WIDTHS[end], RIDGES[4 if end else 0])
        assert bench.settings.count <= bench.study.highest_count(basis)
        assert "nan" not in readout(bench)
    assert_code_reproduces(bench, capsys)


@pytest.mark.parametrize("target", ["bill_depth_mm", "sex"])
def test_each_control_changes_the_picture_between_its_ends(bench, target):
    bench.load(PENGUINS[::8])
    bench.choose(Choice(["body_mass_g"], target))
    for _, basis in bench.controls["basis"].options:
        for name in "count", "width", "ridge":
            bench.settings = Settings(basis, 3, 1, 0.001)
            ends = {"count": [1, bench.controls["count"].max], "width": WIDTHS, "ridge": RIDGES}
            pictures = set()
            for value in ends[name][0], ends[name][-1]:
                assert "nan" not in bench.explorer.draw(**{name: value}).text
                pictures.add(bench.explorer.canvas.pixels(1).tobytes())
            assert len(pictures) == (1 if bench.controls[name].disabled else 2), (basis, name)


def test_every_choice_in_the_reading_menus_can_be_undone(bench):
    for file in "excel-japanese.csv", "titled.xlsx":
        menus, first = upload(bench, INPUTS / file)["reading"]["overrides"], readout(bench)
        for menu in menus:
            for _, value in menu["choices"][1:10] + menu["choices"][-1:]:
                state = send(bench, "option", name=menu["name"], value=value)
                assert bool(state["problem"]) == (bench.study is None)
            send(bench, "option", name=menu["name"], value=None)
            assert readout(bench) == first


def test_numbers_that_pandas_left_as_text_are_numbers(bench, capsys):
    table = pd.read_csv(INPUTS / "typo-in-price.csv")
    bench.load(table)
    assert bench.sheet.state["left_out"] == [
        "Left out row 3 (“2o”): price is not written like the other numbers."
    ]
    assert "\nprice = " in readout(bench)
    assert_code_reproduces(bench, capsys)


def test_dates_that_pandas_left_as_text_are_explained(bench):
    bench.load(pd.DataFrame({"day": ["2024-01-01", "2024-01-02", "2024-01-05"], "y": [1, 2, 4]}))
    bench.choose(Choice(["day"], "y"))
    assert "day holds dates as text" in bench.sheet.state["problem"]


def test_softmax_gets_no_more_weights_than_rows():
    table = pd.DataFrame({"x": range(60), "grade": [*"ABCDEFGHIJK"] * 5 + [*"ABCDE"]})
    assert Study(Selection(table, Choice(["x"], "grade"))).highest_count("Gaussian") == 6


def test_dates_as_an_input(bench, capsys):
    days = [f"2024-01-{day:02},{2 * day + 1}" for day in range(1, 11)]
    state = upload(bench, "\n".join(["day,y", *days, "2024-02-30,5", ",6"]))
    assert state["left_out"] == [
        "Left out row 13: day is empty.",
        "Left out row 12 (“2024-02-30”): day is not written like the other dates.",
    ]
    assert readout(bench).endswith("y = 2 × days from 2024-01-01 to day + 3")
    assert bench.explorer.canvas.axes[0].get_xticklabels()[0].get_text().startswith("2024-01-0")
    assert_code_reproduces(bench, capsys)


def test_the_search_finds_a_curve_and_keeps_a_line(bench):
    bench.load(datasets.cubic(30))
    bench.search()
    assert bench.settings == Settings("polynomial", 3)
    bench.load(pd.DataFrame({"a": range(9), "b": range(3, 21, 2)}))
    bench.search()
    assert bench.settings == Settings()
    bench.load(datasets.market(60))  # any gain from a curve here is the luck of the folds
    bench.search()
    assert bench.settings.basis == "straight line"
    bench.load(datasets.bread())
    bench.search()
    assert bench.settings == Settings()


def test_reset_returns_to_the_line_that_suits_the_target(bench):
    state = send(bench, "example", name="Palmer penguins")
    assert state["left_out"] == [
        "Left out rows 3, 271: bill_length_mm is empty; flipper_length_mm is empty."
    ]
    bench.settings = Settings("Gaussian", 4, 2, 10)
    bench.explorer.reset()
    assert bench.settings == Settings(ridge=0.1)


def test_a_doubtful_file_is_explained_and_can_be_settled(bench, capsys):
    state = upload(bench, "x\ty\n1,234\t1\n2,345\t2\n3,456\t4\n")
    assert "'1,234'" in state["problem"] and bench.study is None
    assert "decimal" in [menu["name"] for menu in state["reading"]["overrides"]]
    state = send(bench, "option", name="decimal", value=",")
    assert (state["problem"], state["rows"][0]) == ("", ["2", "1.234", "1"])
    assert_code_reproduces(bench, capsys)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n2,\n3,5\n", "needs 3 complete rows.*row 3: y is empty"),
        ("x\n1\n2\n3\n", "at least one other"),
        ("x,y\n1,a\n2,a\n3,b\n", "y is always a.*row 4 .“b”.: no other row"),
        ("id,y\n" + "".join(f"n{i},{i}\n" for i in range(101)), "id has 101 different values"),
        ("a,b\nx,same\ny,same\nz,same\n", "always same"),
        ("x,y\n1,5\n2,5\n3,5\n", "y is always 5"),
        ("name,y\na,1\nb,2\nc,4\n", "name is different in every row"),
        ("x,y\n,1\n,2\n,4\n", "x is empty in every row"),
        ("a,b\n" + "".join(f"a{i % 50},b{i % 20}\n" for i in range(99)), "takes 950 weights"),
    ],
)
def test_what_cannot_be_fitted_is_explained_and_recovers(bench, text, message):
    upload(bench, text)
    *inputs, target = bench.table
    bench.choose(Choice(inputs, target))
    with pytest.raises(ValueError, match=message):
        _ = bench.code
    assert bench.sheet.state["problem"] == readout(bench)
    assert send(bench, "example", name="Palmer penguins")["problem"] == ""
    assert "softmax" in readout(bench)


def test_a_refused_upload_loses_nothing(bench):
    before = readout(bench)
    assert (
        "limit of 100 MB" in send(bench, "piece", [b""], name="a", start=0, size=2**30)["problem"]
    )
    assert "lost" in send(bench, "piece", [b"x"], name="a", start=9, size=20)["problem"]
    assert "old .xls" in upload(bench, b"\xd0\xcf\x11\xe0", "a.xls")["problem"]
    for name, start in ("cat.jpg", b"\xff\xd8\xff\xe0"), ("dog.png", b"\x89PNG\r\n"):
        problem = upload(bench, start + bytes(range(256)), name)["problem"]
        assert problem.startswith(name) and "This is a picture" in problem
    assert readout(bench) == before


def test_a_large_table_is_fitted_whole_and_drawn_in_part(bench):
    table = datasets.market(100_000)
    bench.load(table)
    text = readout(bench)
    assert "100,000 training rows" in text and f"random {SAMPLED_ROWS:,}" in text
    assert bench.study.fit(bench.settings)[0].coef_[0] == pytest.approx(
        np.polyfit(table.weight, table.price, 1)[0]
    )
    assert len(bench.explorer.canvas.axes[0].lines[0].get_xdata()) == SAMPLED_ROWS


def test_an_unknown_column_is_named():
    with pytest.raises(ValueError, match="no column 'mass'"):
        workbench(PENGUINS, target="mass")


def test_another_file_with_the_same_columns_is_a_fresh_start(bench):
    cubic = datasets.cubic(30).assign(z=np.arange(30) % 7)[["z", "x", "y"]]
    upload(bench, cubic.to_csv(index=False).encode(), "first.csv")
    bench.search()
    assert bench.settings.basis == "polynomial"
    upload(bench, cubic[5:].to_csv(index=False).encode(), "second.csv")
    assert bench.settings == Settings() and "search" not in readout(bench)

    bench.choose(Choice(["z"], "x"))
    upload(bench, cubic[6:].to_csv(index=False).encode(), "second.csv")  # mended, so the same
    assert bench.choice == Choice(["z"], "x")
    upload(bench, cubic[6:].to_csv(index=False).encode(), "third.csv")
    assert bench.choice == Choice(["x"], "y", [])


def test_a_bare_number_among_percentages_is_left_out(bench, capsys):
    state = upload(bench, MISREAD / "bare-among-percents.csv")
    assert state["left_out"] == [
        "Left out row 14 (“23”): rate is not written like the other numbers."
    ]
    assert readout(bench).endswith("rate = 0.01 × week + 0.1")
    assert assert_code_reproduces(bench, capsys).coef_ == pytest.approx([0.01])


def test_codes_that_the_reader_keeps_as_text_are_categories(bench):
    upload(bench, "branch,y\n" + "".join(f"00{i % 3},{i}\n" for i in range(12)))
    assert "[branch is 002]" in readout(bench)


def test_a_guessed_encoding_offers_the_others_by_their_headers(bench, capsys):
    state = upload(bench, MISREAD / "survey-japanese.csv")
    guess, *others = state["reading"]["encodings"]
    assert guess["chosen"] and "満足度" in guess["header"] and others
    assert not any(other["chosen"] or "満足度" in other["header"] for other in others)
    state = send(bench, "option", name="encoding", value=others[0]["name"])
    assert [choice["chosen"] for choice in state["reading"]["encodings"]][:2] == [False, True]
    assert ",".join(bench.table) == others[0]["header"]
    assert_code_reproduces(bench, capsys)
    assert upload(bench, INPUTS / "excel-utf8-bom.csv")["reading"]["encodings"] == []
