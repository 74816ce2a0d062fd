"""read_table on files as people save them."""

import datetime
import gzip
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image

import slimeml
from slimeml import datasets, read_table
from slimeml.tables import cells, reading
from slimeml.workbench.source import sheets

INPUTS = Path(__file__).parents[1] / "inputs"
BREAD = datasets.bread()
ROWS = BREAD.to_csv(index=False, header=False, lineterminator="\n")
HEADER = "weight,shop,price\n"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def column(values, separator="\t", **options):
    text = f"n{separator}x\n" + "".join(f'{i}{separator}"{v}"\n' for i, v in enumerate(values))
    return read_table(text, **options)["x"].tolist()


@pytest.mark.parametrize(
    "name",
    [
        "clean.csv",
        "decimal-comma.csv",
        "excel-unicode.txt",
        "excel-utf8-bom.csv",
        "full-width-digits.csv",
        "title-and-blank-rows.csv",
        "titled.xlsx",
    ],
)
def test_saved_files_are_the_bread_table(name):
    pd.testing.assert_frame_equal(read_table(INPUTS / name), BREAD)


@pytest.mark.parametrize(
    ("name", "header", "shops"),
    [
        ("excel-japanese.csv", ["パンの重さ", "お店", "値段"], ["ひがし屋", "にし屋", "みなみ屋"]),
        (
            "excel-chinese.csv",
            ["面包重量", "店家", "价格"],
            ["东街面包房", "西街面包房", "南门小店"],
        ),
        ("shop-named-none.csv", ["weight", "shop", "price"], ["None", "NA", "<b>$5 & up$</b>"]),
        ("no-header.csv", ["column 1", "column 2", "column 3"], [1, 2, 3]),
    ],
)
def test_names_stay_as_typed(name, header, shops):
    table = read_table(str(INPUTS / name))
    assert list(table) == header
    assert table.iloc[:, 1].unique().tolist() == shops
    line = np.polyfit(table.iloc[:, 0], table.iloc[:, 2], 1)
    assert line == pytest.approx([0.0962992, 15.751548], rel=1e-6)


@pytest.mark.parametrize(
    ("name", "rows", "message"),
    [
        ("one-missing-price.csv", 12, "missing.*'price', row 11"),
        ("typo-in-price.csv", 11, "'2o'.*'price', row 3"),
    ],
)
def test_a_fit_names_the_bad_cell(name, rows, message):
    table = read_table(INPUTS / name)
    assert len(table) == rows
    with pytest.raises(ValueError, match=message):
        slimeml.LinearRegression().fit(table.weight, table.price)


def test_every_kind_of_source():
    text = HEADER + ROWS
    content = text.encode()
    upload = {"name": "bread.csv", "content": memoryview(content)}
    for source in [
        text.replace(",", "\t"),
        content,
        io.BytesIO(content),
        io.StringIO(text),
        upload,
    ]:
        pd.testing.assert_frame_equal(read_table(source), BREAD)


@pytest.mark.parametrize(
    "text",
    [
        (HEADER + ROWS).replace("\n", "\r"),
        (HEADER + ROWS).replace("\n", ",\n"),
        (HEADER + ROWS).replace(",", ", "),
        (HEADER + ROWS).replace(",", "   "),
        (HEADER + ROWS).replace(",", "，"),
        (HEADER + ROWS).replace(",", "、"),
        "sep=;\n" + (HEADER + ROWS).replace(",", ";"),
        "```csv\n" + HEADER + ROWS + "```\n",
        "| weight | shop | price |\n|---|---|---|\n"
        + "".join(f"|{r}|\n" for r in ROWS.replace(",", "|").split()),
        "Bread prices\n" + HEADER + ROWS,
        "Exported,2024-01-05\nRows,11\n" + HEADER + ROWS,
        "# made by hand, on a Monday\n" + HEADER + "\n" + ROWS,
        "Loaf,Loaf,Cost\n" + HEADER + ROWS,
        HEADER + "(g),,(coins)\n" + ROWS,
        HEADER + "-,-,-\n" + ROWS,
        HEADER + "g,,coins\n" + ROWS,
        HEADER + ROWS + "Total,,404\n",
        HEADER + ROWS + "2396,合計,404\n217.8,平均,36.7\n",
        HEADER + ROWS + "Sum of all,,404\n",
        HEADER + "2396,Total,404\n" + ROWS,
        HEADER + ROWS + "Mean,,36.7\nSD,,12.1\nMax,,60\n",
        HEADER + ROWS + "Figures are rounded,,\n",
        HEADER + ROWS + "\nslope,r,intercept\n0.1,0.9,16\n",
        HEADER + ROWS.replace("\n", "\n# checked, twice\n", 1).replace("\n", "\n" + HEADER, 1),
        HEADER + ROWS + "\x1a",
        '# a remark, "which runs\n# on" and on\n' + HEADER + ROWS,
        "# " + HEADER + ROWS,
        "Latitude,Longitude,Height,Zone\n52.5,13.4,38,GMT\n\n" + HEADER + ROWS,
        ",Tokyo,Tokyo\n" + HEADER + ",,quality\n" + ROWS,
        "weight shop price\n(g) (-) (coins)\n" + ROWS.replace(",", " "),
        HEADER + ROWS + "\nSource: the market\nPrices in coins\n",
    ],
)
def test_layouts(text):
    pd.testing.assert_frame_equal(read_table(text), BREAD)


@pytest.mark.parametrize(
    ("text", "header", "rows"),
    [
        ("Source,bakery\nRows,3\n\nshop,price\nA,1\nB,2\nC,3\n", ["shop", "price"], 3),
        ("shop,price\nA,free\nB,2\nC,3\nD,4\n", ["shop", "price"], 4),
        ("shop,price\nA,1\n\nB,unknown\nC,3\nD,4\nE,5\nF,6\n", ["shop", "price"], 6),
        ("shop,price\n\nA,unknown\nB,2\nC,3\nD,4\n", ["shop", "price"], 4),
        ("shop,price\nA,NA\nB,2\nC,3\n", ["shop", "price"], 3),
        ("shop,grade\nA,B\nB,2\nC,3\nD,4\n", ["shop", "grade"], 4),
        ("brand,price\nBP,1.5\nEsso,1.6\nTotal,1.55\n", ["brand", "price"], 3),
        ("country,2019,2020\nA,5,6\nB,7,8\n", ["country", "2019", "2020"], 2),
        ("country,2020\nA,5\nB,7\n", ["country", "2020"], 2),
        ("shop,sales\n\nA,2020\nB,700\nC,90\n", ["shop", "sales"], 3),
        ("a,b,c,d\n1900,1950,2000,1850\n" + "150,170,3000,2500\n" * 3, list("abcd"), 4),
        ("50,2o\n100,25\n200,35\n", ["column 1", "column 2"], 3),
        ("A,25\nB,35\n", ["column 1", "column 2"], 2),
        ("A,,3\nB,35,1\nC,45,2\n", ["column 1", "column 2", "column 3"], 3),
        ("Bread\n\n100,25\n200,35\n", ["column 1", "column 2"], 2),
        (",x,x\n0,1,2\n1,3,4\n", ["column 1", "x", "x (3)"], 2),
        ("x,x\n1,2\n3,4\n", ["x", "x (2)"], 2),
        ("colour,size\nred,big\nblue,small\n", ["colour", "size"], 2),
        ("price\n25 kg\n35 kg\n", ["price"], 2),
        ("name\nNew York\nLos Angeles\n", ["name"], 2),
        ("p,x\n" + "e,x\np,b\n" * 4, ["column 1", "column 2"], 9),
        ("x,2,2\n" + "x,4,4\ny,more,5+\ny,2,4\n" * 6, ["column 1", "column 2", "column 3"], 19),
        ("a,b,c\nA,1,2\nB,3,5\nSubtotal,4,7\nC,2,2\nD,7,1\nTotal,13,10\n", list("abc"), 4),
        ("a,b,c\nA,1,2\nB,3,5\nSubtotal,4,7\nC,2,2\nD,7,1\n", list("abc"), 4),
        ("x,y\n1,2\n2,4\n3,6\n", ["x", "y"], 3),
        ("x,y\n1e-9,1e-12\n2e-9,1e-11\n3e-9,1e-11\n1e-9,1e-12\n4e-9,2e-11\n", ["x", "y"], 5),
        ("name,born,died\nA,1900,1901\nB,1850,1920\nC,1880,1950\n", ["name", "born", "died"], 3),
        ("land,1/22/20,1/23/20\nA,0,1\nB,2,3\n", ["land", "1/22/20", "1/23/20"], 2),
        (",0,1\n0,5,6\n1,7,8\n", ["column 1", "0", "1"], 2),
        ('"a","b","c"\n"1",5,6,7\n"2",8,9,1\n', ["column 1", "a", "b", "c"], 2),
        ("# of rooms,price\n1,5\n2,6\n", ["# of rooms", "price"], 2),
        ("#,hex\n1,#FF0000\n2,#00FF00\n", ["#", "hex"], 2),
        ("Time (s)  Temp (C)\n1  2.5\n2  3.5\n", ["Time (s)", "Temp (C)"], 2),
        ("x y\n1,5 2,5\n3,5 4,5\n", ["x", "y"], 2),
        ("x\ty\n1\t2\n3\t\t4\n5\t6\n7\t8\n9\t1\n", ["x", "y"], 5),
        ("shop\tcolour\nShop 1\tred\nShop 2\tblue\n", ["shop", "colour"], 2),
        ("price\n25\n35\n", ["price"], 2),
        ("x,y\n-,-\n", ["x", "y"], 1),
        ("x,y\n1,2\n", ["x", "y"], 1),
        ('"net" weight\tm²\n1\t2\n3\t4\n', ['"net" weight', "m²"], 2),
        ('"a, ""b""","two\nlines"\n1,2\n3,4\n', ['a, "b"', "two\nlines"], 2),
    ],
)
def test_the_header_is_found_and_no_row_is_lost(text, header, rows):
    table = read_table(text)
    assert (list(table), len(table)) == (header, rows)


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["1,234.5", "12", "1,234"], [1234.5, 12, 1234]),
        (["1.234,5", "12", "1.234"], [1234.5, 12, 1234]),
        (["1\u00a0234,5", "1\u202f000", "0,125"], [1234.5, 1000, 0.125]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["950", "1,200", "12,345"], [950, 1200, 12345]),
        (["1.234", "2.500"], [1.234, 2.5]),
        (["−4", "(5)", "6-", "▲7", "－８．５", "+9"], [-4, -5, -6, -7, -8.5, 9]),
        (["1e3", "2.5E-2", ".5", "5."], [1000, 0.025, 0.5, 5]),
        (["$5", "-$1,200.50", "($3)", "7"], [5, -1200.5, -3, 7]),
        (["25円", "３０円"], [25, 30]),
        (["12%", "7.5 %"], [0.12, 0.075]),
        (["500 g", "750g", "2 kg"], [500, 750, "2 kg"]),
        (["1", "2", "3", "4", "10²", "1_0", "inf"], [1, 2, 3, 4, "10²", "1_0", "inf"]),
        (["1.5", "2.5", "3,5"], [1.5, 2.5, "3,5"]),
        (["1号店", "2号店"], ["1号店", "2号店"]),
        (["Shop 1", "Shop 2"], ["Shop 1", "Shop 2"]),
        (["1 Main", "2 High", "3 Park"], ["1 Main", "2 High", "3 Park"]),
        (["Cafe\u0301 Nord", "Café\u00a0Nord", "\ufa19"], ["Café Nord", "Café Nord", "\ufa19"]),
        (["1:21.40", "58.30", "1:00:01"], [81.4, 58.3, 3601]),
        (["36 months", "60 months"], [36, 60]),
        (["01", "02", "12"], [1, 2, 12]),
        (["25 coins", "35 coins"], [25, 35]),
        (
            ["12345678901234567891", "12345678901234567892"],
            ["12345678901234567891", "12345678901234567892"],
        ),
    ],
)
def test_numbers(written, values):
    assert column(written) == values


@pytest.mark.parametrize(
    "labels",
    [
        ["2 Middle", "2 Middle", "1 Junior"],
        ["01000", "13101"],
        ["(1)", "(2)"],
        ["13:08", "9:30"],
        ["09:15:00", "17:24:00"],
        ["7:30", "8", "6:45"],
        ["1990s", "2000s"],
        ["2000-04", "2005-09", "2010-14"],
        ["2019-1", "2019-2"],
        ["Jan-01", "Jan-02", "Jan-03"],
        ["Oct-4", "Sep-7"],
        ["Marketing 2024", "Junior 2019"],
        ["0", "1", "2", "3+"] * 5,
        [*map(str, range(100, 130)), *(f"A/{i}" for i in range(10))],
    ],
    ids=lambda labels: labels[0],
)
def test_a_label_is_never_a_number_or_a_date(labels):
    assert column(labels) == labels


@pytest.mark.parametrize(
    ("last", "value"), [("4-", -4), ("1e999", "1e999"), ("1,200.5", 1200.5), ("1_0", "1_0")]
)
def test_an_odd_cell_far_down_a_plain_column(last, value):
    halves = [i + 0.5 for i in range(300)]
    assert column([*halves, last]) == [*halves, value]


def test_missing_marks_count_only_among_numbers():
    marks = ["NA", "n/a", "#DIV/0!", "-", "None"]
    assert np.isnan(column([*marks, "", "1"])[:-1]).all()
    assert column([*marks, "East"])[:-1] == marks


@pytest.mark.parametrize(
    ("separator", "written"),
    [
        ("\t", ["1,234", "2,345"]),
        (";", ["1,234", "2"]),
        (";", ["1.234", "2"]),
        ("\t", ["1.200", "950"]),
    ],
)
def test_a_doubtful_mark_is_not_guessed(separator, written):
    with pytest.raises(ValueError, match=f"'x', row 2, '{written[0]}'.*decimal='.' or decimal=','"):
        column(written, separator)
    firsts = sorted(column(written, separator, decimal=mark)[0] for mark in ".,")
    assert firsts[1] == pytest.approx(1000 * firsts[0])


def test_another_column_or_the_separator_settles_the_mark():
    assert read_table("x;y\n1.234;2,5\n2.000;3\n").x.tolist() == [1234, 2000]
    assert read_table("x\ty\n1,234\t2,5\n2,000\t3\n").x.tolist() == [1.234, 2]
    assert column(["1,234", "2,345"], ",") == [1234, 2345]


@pytest.mark.parametrize("seed", range(20))
def test_random_numbers_survive_any_convention(seed):
    rng = np.random.default_rng(seed)
    values = (rng.normal(size=(8, 3)) * 10.0 ** rng.integers(0, 7, 3)).round(2)
    decimal, group = [".,", ",.", ", ", ".'"][seed % 4]
    style = str.maketrans(".,", decimal + group)
    separator = "\t;,"[seed % 3]
    rows = [[f"{value:,.2f}".translate(style) for value in row] for row in values]
    text = pd.DataFrame(rows, columns=list("abc")).to_csv(sep=separator, index=False)
    assert read_table(text.encode()).to_numpy().tolist() == values.tolist()


@pytest.mark.parametrize(
    "pattern",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%m/%d/%y",
        "%d.%m.%Y",
        "%d %b %Y",
        "%d-%b-%y",
        "%B %d, %Y",
        "%Y年%m月%d日",
    ],
)
def test_dates(pattern):
    days = [datetime.datetime(2024, 1, 31), datetime.datetime(2024, 2, 1)]
    assert column([day.strftime(pattern) for day in days]) == days


def test_months_times_and_impossible_dates():
    day = pd.Timestamp
    assert column(["2024-01", "Feb 2024"]) == [day("2024-01-01"), day("2024-02-01")]
    assert column(["1/31/2024 1:30 PM", "2/1/2024"]) == [day("2024-01-31 13:30"), day("2024-02-01")]
    assert column(["2024-01-05T10:00:00+02:00"]) == [day("2024-01-05 08:00")]
    assert column(["2024-01-05", "2024-01-06", "2024-02-30"])[2] == "2024-02-30"


@pytest.mark.parametrize(
    ("clock", "time"),
    [
        ("10:15:00 PM GMT-5", "2024-09-04 03:15"),
        ("10:15:00 午後 GMT+9", "2024-09-03 13:15"),
        ("上午10:15:00 GMT+8", "2024-09-03 02:15"),
        ("10:15 AM EDT", "2024-09-03 10:15"),
        ("24:00", "2024-09-04"),
    ],
)
def test_times_of_day(clock, time):
    assert column([f"2024/09/03 {clock}"]) == [pd.Timestamp(time)]


@pytest.mark.parametrize("pattern", ["%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%y/%m/%d"])
@pytest.mark.parametrize("step", ["MS", "5D"])
def test_a_series_shows_the_order_of_its_dates(pattern, step):
    days = pd.date_range("2010-01-01", periods=30, freq=step)
    assert column(days.strftime(pattern)) == list(days)


def test_a_doubtful_date_is_not_guessed():
    written = ["01/02/2024", "03/02/2024"]
    with pytest.raises(ValueError, match=r"'x', '01/02/2024'.*dates='dmy' or dates='mdy'"):
        column(written)
    assert column(written, dates="dmy")[0] == pd.Timestamp("2024-02-01")
    assert column(written, dates="mdy")[0] == pd.Timestamp("2024-01-02")


def test_the_reading_is_shown_and_can_be_overridden():
    assert read_table(INPUTS / "decimal-comma.csv").attrs["reading"] == (
        "encoding utf-8; split at semicolons; header in row 1; decimal comma"
    )
    assert list(read_table("вес,цена\n1,2\n".encode("cp1251"), encoding="cp1251")) == [
        "вес",
        "цена",
    ]
    assert list(read_table("1,2\n3,4\n", header_row=1)) == ["1", "2"]
    assert len(read_table("a,b\nc,d\n", header_row=0)) == 2
    assert list(read_table("x,y\n1,2\n".encode("utf-8-sig"), encoding="utf-8-sig")) == ["x", "y"]
    assert read_table("x\n1,5\n2,5\n", separator=";").x.tolist() == [1.5, 2.5]


def test_workbook_cells_keep_their_types_and_the_data_sheet_is_found():
    rows = [["day", "x", "ok"]] + [[datetime.date(2024, 1, d), 1.234, True] for d in (1, 2, 3)]
    content = workbook(Notes=[["Read me"]], Data=[*rows, [None, "2,5", False]])
    table = read_table(content)
    assert table.x.tolist() == [1.234, 1.234, 1.234, 2.5]
    assert table.day[1] == pd.Timestamp("2024-01-02") and table.ok[3] == "FALSE"
    with pytest.raises(ValueError, match=r"no sheet 'Other'.*'Notes', 'Data'"):
        read_table(content, sheet="Other")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (b"", {}, "empty"),
        (" \n,,\n", {}, "empty"),
        ("x,y\n", {}, "no rows"),
        ("x,y\n1,2\n1,234,5\n3,4\n", {}, "Row 3 has 3 cells"),
        ("x\n1,5\n2,5\n", {}, "Row 2 has 2 cells.*separator="),
        ('x,y\n1,"2\n3,4\n', {}, "Row 2.*quotation mark"),
        ("x y z\n1 2 3\n4   6\n7 8 9\n1 2 3\n", {}, "Row 3 has 2 cells.*write NA"),
        (b"\xd0\xcf\x11\xe0 and so on", {}, "old .xls"),
        (b"%PDF-1.7", {}, "This is a PDF"),
        (gzip.compress(b"x\n1\n", mtime=0), {}, "This is an archive"),
        (b"x\n1\n", {"encoding": "nonsense"}, "not text in nonsense"),
        (workbook(Data=[[1]])[:200], {}, "cannot be opened as a workbook"),
        (b"x\n\xff\xfe", {"encoding": "utf-8"}, "not text in utf-8"),
        ("x\n1\n", {"header_row": 7}, "header_row is 7"),
        ("x\n1\n", {"decimal": ";"}, "decimal must be"),
        ("x\n1\n", {"dates": "day"}, "dates must be"),
        ("x\n1\n", {"separator": "tab"}, "one character"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,
)
def test_errors_name_the_cause(source, options, message):
    with pytest.raises(ValueError, match=message):
        read_table(source, **options)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP"])
def test_a_picture_is_called_one(kind):
    Image.new("RGB", (4, 4)).save(file := io.BytesIO(), kind)
    with pytest.raises(ValueError, match="This is a picture"):
        reading.load(file.getvalue())


def test_a_zip_archive_is_called_one():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("table.csv", "x\n1\n")
    with pytest.raises(ValueError, match="This is an archive"):
        read_table(file.getvalue())


def test_a_reading_keeps_the_row_numbers_and_lists_the_sheets():
    content = workbook(Notes=[["Read me"]], Data=[["Title"], [], ["x", "y"], [1, 2], [], [3, 4]])
    assert list(reading.read(content, sheet="Data").index) == [4, 6]
    assert sheets(content) == ["Notes", "Data"]
    assert sheets(content[:200]) == sheets(b"x\n1") == sheets("x\n1") == []


def test_large_input_is_refused_before_it_is_read(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(cells.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="limit of 100 MB"):
        read_table(tmp_path / "large.csv")

    packed = io.BytesIO(workbook(Data=[[1]]))
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", bytes(cells.MAX_BYTES))
    with pytest.raises(ValueError, match=r"unpacks to.*limit of 100 MB"):
        read_table(packed.getvalue())


def test_a_stray_far_off_cell_does_not_fill_the_memory():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ALL1048576"] = 1
    book.save(file := io.BytesIO())
    with pytest.raises(ValueError, match="1,048,576 rows and 1,000 columns"):
        read_table(file.getvalue())


def test_reading_does_not_import_the_widgets():
    code = "import sys; from slimeml import read_table; sys.exit('ipywidgets' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_numbered_header_that_pandas_writes_is_not_data():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 4)).round(2))
    assert read_table(table.to_csv(index=False)).to_numpy().tolist() == table.to_numpy().tolist()
    assert len(read_table("0,1,2\n3,4,5\n6,7,8\n")) == 3
