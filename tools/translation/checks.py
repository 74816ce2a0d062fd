"""What a translation must share with its English: formulas, numbers, code names, links, layout."""

import math
import re
import unicodedata

from translation.prose import CODE, FORMULA, FORMULA_WORDS, LINK_TARGET

FIELD = re.compile(r"(?<!\{)\{\w+(?:[!:.\[][^{}]*)?\}")
NUMBER = re.compile(r"(?<![\d.])−?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:e[-+−]?\d+)?", re.ASCII)
BLOCK = re.compile(r"^(?:#+ | *- | *\d+\. |\|)", re.MULTILINE)
GLOSSED_TERM = re.compile(r"\*\*([^*]+)\*\* \([^()/]+ / [^()/]+\)")
GLOSS = re.compile(r" \([^()/]*[\u3040-\u9fff][^()/]* / [^()/]+\)")
DIMENSIONS = re.compile(r"\b[123]-D\b")  # a word, such as 三维
UNITS = {"万": 1e4, "亿": 1e8, "億": 1e8}
SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
LARGEST_PLAIN = 3  # a translation may write "a", "both" or "cubic" with a digit
WORDS = (
    "four|quart|april five|fifth|may six|june seven|july eight|august nine|ninth|september "
    "ten|october eleven|november twelve|twelfth|dozen|december thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty|half sixty seventy eighty ninety "
    "hundred thousand million"
)
VALUES = [*range(4, 21), *range(30, 101, 10), 1e3, 1e6]
NUMBER_WORDS = dict(zip(WORDS.split(), VALUES, strict=True))
KINDS = "formula", "code", "link", "field"


def faults(english, translation, is_markdown):
    """How the translation differs from the English in what must be the same, a line each."""
    found = []
    for kind, old, new in zip(KINDS, _fixed(english), _fixed(translation), strict=True):
        found += [f"It lacks the {kind} {part}." for part in sorted(old - new)]
        found += [f"The English has no {kind} {part}." for part in sorted(new - old)]
    found += _number_faults(_words(english), _words(translation))
    if is_markdown:
        if BLOCK.findall(english) != BLOCK.findall(translation) or "\n\n" in translation:
            found.append("Its headings, list items or table rows are not those of the English.")
        for term in GLOSSED_TERM.findall(english):
            if term.lower().removesuffix("s").removesuffix("e") not in translation.lower():
                found.append(f"It needs the English term {term!r} beside the new word.")
    return found + _bold_faults(translation)


def _fixed(text):
    """The parts of a text that are the same in every language, by KINDS."""
    code, text = set(CODE.findall(text)), CODE.sub("", text)
    formulas = {"".join(FORMULA_WORDS.sub("", found).split()) for found in FORMULA.findall(text)}
    text = FORMULA.sub("x", text)
    links, fields = LINK_TARGET.findall(text), FIELD.findall(text)
    return formulas, code, set(links), set(fields)


def _words(text):
    for part in CODE, FORMULA, LINK_TARGET, FIELD, GLOSS, DIMENSIONS:
        text = part.sub(" ", text)
    return text


def _number_faults(english, translation):
    """Each number must stay, and a new one must stand for a word, as 11 does for "eleven"."""
    lower = english.lower()
    scales = [1, *(scale for word, scale in SCALES.items() if word in lower)]
    old, new = _numbers(english), _numbers(translation)
    spelt = [n for words, n in NUMBER_WORDS.items() if re.search(rf"\b(?:{words})", lower)]
    small = [*range(LARGEST_PLAIN + 1), *spelt]
    spelt = small + [a * b for a in small for b in spelt] + [a + b for a in small for b in spelt]
    spelt += [0.5] * ("half" in lower)

    def is_in(value, values):
        return any(math.isclose(value, other * scale) for other in values for scale in scales)

    lost = [n for n in old if not any(is_in(value, [n]) for value in new)]
    added = [n for n in new if not is_in(n, [*old, *spelt])]
    return [f"It lacks the number {n:g}." for n in lost] + [
        f"The English has no number {n:g}." for n in added
    ]


def _numbers(text):
    return [
        float(found[0].replace(",", "").replace("−", "-"))
        * UNITS.get(text[found.end() :].lstrip(" ")[:1], 1)
        for found in NUMBER.finditer(text)
    ]


def _bold_faults(text):
    """Markdown prints the stars if they have punctuation on the inside and a letter outside."""

    def kind(letter):
        return "Z" if letter.isspace() else unicodedata.category(letter)[0].replace("S", "P")

    text = f" {CODE.sub('`', text)} "
    return [
        f"The stars of {found[0]} will be printed. Move the punctuation outside them."
        for found in re.finditer(r"(\*\*?)([^\s*](?:[^*\n]*[^\s*])?)\1", text)
        for inside, outside in [
            (found[2][0], text[found.start() - 1]),
            (found[2][-1], text[found.end()]),
        ]
        if kind(inside) == "P" and kind(outside) not in "PZ"
    ]
