"""Which encoding a file is taken to have. Run this file to see the share that is right."""

from itertools import combinations

import pytest

from slimeml import read_table
from slimeml.tables.encoding import guess_encoding
from slimeml.workbench.source import other_encodings

WORDS = {
    "cp1252": "Größe;Gewicht;Länge;Température;durée;año;preço;Temp (°C);"
    "área (m²);Höhe;coût (€);población",
    "gbk": "广告费;销售额;身高;体重;温度;时间;价格;面积;年份;产量;成绩;收入",
    "cp932": "身長;体重;気温;売上;価格;面積;広告費;時間;点数;年齢;重さ;アイス",
    "cp950": "廣告費;銷售額;身高;體重;溫度;時間;價格;面積;年份;產量;成績;收入",
    "cp949": "키;몸무게;온도;시간;가격;면적;광고비;매출;연도;생산량;점수;소득",
    "cp1251": "рост;вес;цена;площадь;время;Год;доход;Возраст;температура;выручка;балл;расход",
}


def share_right(encoding):
    """Of 66 files, each with two of the words above rows of digits."""
    rows = "".join(f"{i},{3 * i}\n" for i in range(200))
    texts = [f"{a},{b}\n{rows}" for a, b in combinations(WORDS[encoding].split(";"), 2)]
    files = {text: text.encode(encoding) for text in texts}
    return sum(file.decode(guess_encoding(file)) == text for text, file in files.items()) / 66


@pytest.mark.parametrize("encoding", WORDS)
def test_most_two_word_headers_are_read_rightly(encoding):
    assert share_right(encoding) >= 0.92


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["plain", "Neë Gérâ", "é", "вес", "体重", "👩‍🔬", "\x1b[32mCafé"])
def test_unicode_is_never_taken_for_another_encoding(encoding, name):
    content = f"x,y\n1,{name}\n2,{name}\n".encode(encoding)
    assert read_table(content).y[0] == name
    assert other_encodings(content) == {}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_with_no_byte_order_mark(encoding):
    assert list(read_table("身長\t体重\n170\t60\n160\t50\n".encode(encoding))) == ["身長", "体重"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_a_long_file(encoding):
    text = "x,y\n" + "12345678,a long name for a plain row\n" * 8000 + "2,Müller\n"
    assert read_table(text.encode(encoding)).y.iloc[-1] == "Müller"


def test_the_other_encodings_show_the_header_and_each_can_be_used():
    content = "月报\n广告费,销售额\n1,2\n3,4\n".encode("gbk")
    others = other_encodings(content)
    assert next(iter(others.items())) == ("gb18030", "广告费,销售额")
    assert len(others) > 1
    for encoding, header in others.items():
        assert list(read_table(content, encoding=encoding)) == header.split(",")
    assert other_encodings("x,y\n1,Café\n".encode("cp1252"))["cp1252"] == "1,Café"


if __name__ == "__main__":
    for name in WORDS:
        print(f"{name}: {share_right(name):.0%}")
