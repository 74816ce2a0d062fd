"""Each edition is whole, up to date, and keeps the English's mathematics. nbval runs them."""

import gettext
import io
import re

import pytest
from fontTools.ttLib import TTFont
from matplotlib.font_manager import findfont

import lessons
import roles
from slimeml import languages
from translation import catalogues, checks, code, editions, prose
from translation.sources import ROOT, sources

MEND = "Run tools/translate.py, as docs/translating.md describes."
in_each_language = pytest.mark.parametrize("language", languages.available()[1:])
DECIMAL = re.compile(r"\d+\.\d+", re.ASCII)


def test_the_course_is_in_chinese_and_japanese():
    names = [languages.name(language) for language in ("en", "zh", "ja")]
    assert names == ["English", "简体中文", "日本語"]


@in_each_language
def test_every_text_has_a_sound_translation_of_todays_english(language):
    faults = [
        (name, message.id, found)
        for name in sources()
        for message in catalogues.messages(catalogues.read(language, name))
        if (found := catalogues.faults(message))
    ]
    assert faults == [], MEND


@in_each_language
def test_the_compiled_files_and_the_pages_are_up_to_date(language):
    fresh, stored = (
        gettext.GNUTranslations(io.BytesIO(file))._catalog
        | {"": "the header names Babel's version"}
        for file in (catalogues.compiled(language), catalogues.compiled_path(language).read_bytes())
    )
    assert stored == fresh, MEND
    assert catalogues.LAB_WORDS.read_text("utf-8") == catalogues.lab_words(), MEND
    for name in editions.PAGES:
        page = editions.page(name, language, catalogues.translator(language))
        assert (ROOT / "docs" / language / f"{name}.md").read_text("utf-8") == page, MEND


def shown_numbers(cell):
    """The decimal numbers in a cell's text outputs."""
    texts = [o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell.outputs]
    return set(DECIMAL.findall("\n".join(texts)))


@in_each_language
@pytest.mark.parametrize("path", lessons.find(""), ids=lambda path: path.stem)
def test_a_stored_edition_is_the_generated_one_and_gets_the_english_results(language, path):
    stored = lessons.read(lessons.NOTEBOOKS / language / path.name)
    fresh = editions.edition(path, language, catalogues.translator(language))
    assert [(c.id, c.source) for c in stored.cells] == [(c.id, c.source) for c in fresh.cells], MEND
    assert lessons.faults(stored) == []
    for english, cell in zip(lessons.read(path).cells, stored.cells, strict=True):
        assert cell.metadata.slideshow == english.metadata.slideshow
        if cell.cell_type == "code" and not roles.card(cell):  # the catalogue checks a card
            assert shown_numbers(cell) == shown_numbers(english), cell.source


@in_each_language
def test_the_packages_fonts_have_every_letter_of_the_figures(language):
    fonts = [findfont("DejaVu Sans"), *(languages.FOLDER / language).glob("*.otf")]
    letters = {chr(number) for font in fonts for number in TTFont(font).getBestCmap()}
    used = {
        letter
        for name in sources()
        for message in catalogues.messages(catalogues.read(language, name))
        if message.context == "code" or name in ("figures", "workbench")
        for letter in set("".join(message.string)) - set("".join(message.id))
    }
    assert used - letters - {"\n"} == set()


ENGLISH = (
    "The **slope** (斜率 / 傾き) $w = 2$ of eleven loaves is −0.5, or 344 million: "
    "see `fit` in [lesson 01](01.ipynb), {name}."
)
CHINESE = (
    "11 个面包的**斜率**（slope）$w=2$ 是 −0.5，即 3.44 亿："
    "见[第 01 课](01.ipynb)的 `fit`，{name}。"
)


def test_every_text_that_the_extension_marks_is_collected():
    scripts = catalogues.LAB_WORDS.parent.rglob("*.js")
    code = "".join(path.read_text(encoding="utf-8") for path in scripts)
    marked = set(re.findall(r'\btr\(\s*"([^"]+)"', code))
    assert "Show code" in marked and marked == {text.english for text in sources()["lab"]}


def test_a_good_translation_may_reorder_and_write_words_as_digits():
    assert checks.faults(ENGLISH, CHINESE, is_markdown=True) == []


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("w=2", "w=3", "formula"),
        ("0.5", "0.6", "number"),
        ("−0.5", "0.5", "lacks the number -0.5"),
        ("11", "17", "no number 17"),
        ("3.44 亿", "344 亿", "number"),
        ("`fit`", "`拟合`", "code"),
        ("01.ipynb", "02.ipynb", "link"),
        ("{name}", "{名字}", "field"),
        ("（slope）", "", "English term"),
        ("**斜率**（slope）", "**斜率（slope）**就", "stars"),
        ("11 个", "- 11 个", "list items"),
    ],
)
def test_each_kind_of_difference_is_a_fault(old, new, fault):
    assert fault in " ".join(checks.faults(ENGLISH, CHINESE.replace(old, new), is_markdown=True))


def shout(text, context, note):
    return text.upper()


def test_only_the_words_of_prose_are_translated():
    markdown = (
        "One\nline.\n\n$$a = \\text{big}$$\n\n```python\nx = 1\n\ny = 2\n```\n\n- a\n  b\n- c"
    )
    expected = "ONE LINE.\n\n$$a = \\text{BIG}$$\n\n```python\nx = 1\n\ny = 2\n```\n\n- A B\n- C"
    assert prose.translate_prose(markdown, shout) == expected


def test_only_the_shown_words_of_code_are_translated():
    source = (
        'f(n=IntSlider(3), size=IntSlider(3,), φ="φ")  # two sliders\n'
        'ax.plot(table["weight"], color="red", label="weight")\n'
        "print(f\"{{mean}} is {np.mean(y == 'male'):.0%}\")"
    )
    assert code.translate_code(source, shout, code.library_names([source])) == (
        "f(n=IntSlider(3), size=IntSlider(3, description='SIZE',), φ=\"φ\")  # TWO SLIDERS\n"
        'ax.plot(table["weight"], color="red", label=\'WEIGHT\')\n'
        "print(f\"{{MEAN}} IS {np.mean(y == 'male'):.0%}\")"
    )
