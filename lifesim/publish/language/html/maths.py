"""Render TeX as MathML, or as a line of plain text."""

import html
import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from xml.etree.ElementTree import Element, fromstring, tostring

from math_core import LatexError, LatexToMathML

from lifesim.errors import LifesimError
from lifesim.publish.language.html.tex import MACROS, normalize_tex

_MAX_DEPTH = 50
_LONG = 12  # characters: an inline formula is cut into pieces of at least this length
_INVISIBLE = dict.fromkeys(map(ord, "\u2061\u2062\u2063\u2064\u200b\ufe00\ufe01"))
_RELATIONS = set("=≠≈≡∼<>≤≥≪≫→←↔⇒⇐⇔↦∈∉⊂⊆")  # noqa: RUF001
_BREAK_AFTER = _RELATIONS | set("+−±×·⋅∪∩,")  # noqa: RUF001
_LINE = "\u0332"  # math-core's mark for both \overline and \underline
# Chromium sets a combining mark to the left of its letter, so each gives way to a spacing one.
_SPACING_MARKS = {"\u0302": "ˆ", "\u20db": "˙˙˙", "\u20dc": "˙˙˙˙"}  # noqa: RUF001
_COMBINING_MARKS = {
    "¯": "\u0304",
    "ˆ": "\u0302",  # noqa: RUF001
    "ˇ": "\u030c",
    "˙": "\u0307",
    "¨": "\u0308",
    "˜": "\u0303",  # noqa: RUF001
    "~": "\u0303",
    _LINE: "\u0305",
}
_SCRIPT_SIGNS = {
    "msub": "_",
    "msup": "^",
    "msubsup": "_^",
    "munder": "_",
    "mover": "^",
    "munderover": "_^",
}


def mathml(tex: str, is_block: bool) -> str:
    """Return the formula as HTML. A long inline one is several <math> elements, so it can wrap."""
    formula = _parse(tex, is_block)
    for element in list(formula.iter())[1:]:
        _make_portable(element)
        _move_size_to_mstyle(element)
    if is_block or _length(formula) < _LONG:
        return _serialize(formula)
    pieces = map(_serialize, _split_at_operators(formula))
    spans = "".join(f'<span class="formula-piece">{piece}</span>' for piece in pieces)
    return f'<span dir="ltr">{spans}</span>'


def as_text(tex: str) -> str:
    """Return the formula for a tab or a menu, where no MathML can go: 10^6, (a+b)/2."""
    return " ".join(_element_text(_parse(tex, is_block=False)).split())


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False, macros=MACROS, allow_unreliable_rendering=True)


def _parse(tex: str, is_block: bool) -> Element:
    """Return the formula's <math> element, or raise an error that says what is wrong with it."""
    too_deep = LifesimError(f"this formula nests more than {_MAX_DEPTH} deep")
    try:
        markup = _converter().convert_with_local_state(normalize_tex(tex), displaystyle=is_block)
    except RecursionError:
        raise too_deep from None
    except LatexError as error:
        reason = str(error).partition(": ")[2].rstrip(".")
        if unknown := re.fullmatch(r'Unknown (command|environment) "(.*)"', reason):
            raise LifesimError(f"unknown TeX {unknown[1]} {unknown[2]}") from None
        reason = reason[:1].lower() + reason[1:]
        raise LifesimError(f"cannot read the TeX '{' '.join(tex.split()):.60}': {reason}") from None
    # XML lacks the names that HTML has for characters.
    markup = re.sub(r"&\w+;", lambda name: html.escape(html.unescape(name[0])), markup)
    # 1{,}256 is one number, which math-core gives as three elements.
    formula = fromstring(re.sub(r'</mn><mo rspace="0">,</mo><mn>(?=\d{3})', ",", markup))
    level = [formula]
    for _ in range(2 * _MAX_DEPTH):  # a level of TeX can take two of MathML
        level = [child for element in level for child in element]
    if level:
        raise too_deep
    return formula


def _make_portable(element: Element) -> None:
    """Replace a box, stroke, line or accent that Chromium draws wrongly. pages.css has the rest."""
    if element.tag == "menclose":
        element.tag, element.attrib = "mrow", {"class": element.get("notation", "")}
        element[:] = [child for child in element if "menclose" not in child.get("class", "")]
    elif element.tag in ("mover", "munder"):
        base, mark = element
        if mark.text == _LINE:
            element.attrib = {"class": "overline" if element.tag == "mover" else "underline"}
            element.tag, element[:] = "mrow", [base]
        elif mark.text == "\u20d7":
            mark.text, mark.attrib["class"] = "→", "vector"
        elif mark.text in _SPACING_MARKS and base.tag != "mrow":  # only a combining hat stretches
            mark.text = _SPACING_MARKS[mark.text]


def _move_size_to_mstyle(element: Element) -> None:
    """Browsers take a size on any element, but the HTML validator does not."""
    names = ["scriptlevel"] if element.tag == "mtable" else ["scriptlevel", "displaystyle"]
    if size := {name: element.attrib.pop(name) for name in names if name in element.attrib}:
        inner = Element(element.tag, element.attrib)
        inner.text, inner[:] = element.text, element[:]
        element.tag, element.attrib, element.text, element[:] = "mstyle", size, None, [inner]


def _split_at_operators(formula: Element) -> list[Element]:
    """Cut a formula where TeX may break a line. Of the browsers, only Firefox does so itself."""
    pieces = [Element("math")]
    for element in formula:
        pieces[-1].append(element)
        is_break = element.text in _BREAK_AFTER and element.get("rspace") != "0"
        if is_break and _length(pieces[-1]) >= _LONG:
            pieces.append(Element("math"))
    return [piece for piece in pieces if len(piece)]


def _length(element: Element) -> int:
    return len("".join(element.itertext()))


def _serialize(element: Element) -> str:
    return tostring(element, encoding="unicode", method="html")


def _element_text(element: Element) -> str:
    if element.tag in ("mi", "mn", "mo", "mtext"):
        text = "".join(element.itertext()).translate(_INVISIBLE)
        if element.tag == "mo" and element.text == "\u2061":  # between a function and its argument
            return "" if element.get("lspace", "0") == "0" else " "
        if element.tag == "mo" and element.get("rspace") != "0":
            return f" {text} " if text in _RELATIONS else text.replace(",", ", ")
        return text
    texts = [_element_text(child) for child in element]
    match element.tag:
        case "mspace":
            return " " if re.match(r"[0.]*[1-9]", element.get("width", "")) else ""
        case "mphantom":
            return " "
        case "mfrac" if element.get("linethickness") == "0":
            return " choose ".join(map(_bracket, texts))
        case "mfrac":
            return "/".join(map(_bracket, texts))
        case "msqrt":
            return f"√{_bracket(_join_row(element, texts))}"
        case "mroot":
            return f"{_bracket(texts[0])}^(1/{_bracket(texts[1])})"
        case "mover" if _is_combining(mark := _COMBINING_MARKS.get(texts[1], texts[1])):
            return "".join(letter + mark for letter in texts[0])
        case tag if tag in _SCRIPT_SIGNS:
            return (
                _bracket(texts[0])
                + "".join(
                    script if re.fullmatch("[′″‴]+", script) else sign + _bracket(script)  # noqa: RUF001
                    for sign, script in zip(_SCRIPT_SIGNS[tag], texts[1:], strict=True)
                )
            )
        case "mtable":
            return "; ".join(filter(None, texts))
        case "mtr":
            cells = filter(None, map(str.strip, texts))
            row = "".join(f" {cell}" if cell[0] in _RELATIONS else f", {cell}" for cell in cells)
            return row.lstrip(", ")
        case "menclose" if "strike" in element.get("notation", ""):
            return "".join(f"{letter}\u0338" for letter in _join_row(element, texts))
    return _join_row(element, texts)


def _is_combining(text: str) -> bool:
    return len(text) == 1 and bool(unicodedata.combining(text))


def _join_row(elements: Iterable[Element], texts: list[str]) -> str:
    """Join the elements' texts, kept apart where they would read as one: (1/2)x, x^2 y."""
    shown = [
        (_unwrap(child).tag, text) for child, text in zip(elements, texts, strict=True) if text
    ]
    row = ""
    for index, (tag, text) in enumerate(shown):
        after = shown[index + 1][1][0] if index + 1 < len(shown) else " "
        touches = after.isalnum() or after in "(√!"
        if tag == "mfrac" and " choose " not in text:
            row += f"({text})" if touches or re.search(r"[\w)/]$", row) else text
        elif tag in (*_SCRIPT_SIGNS, "msqrt") and after.isalnum() and re.search("[_^√]", text):
            row += f"{text} "
        else:
            row += text
    return row


def _unwrap(element: Element) -> Element:
    """Return what is inside any groups that hold one element only."""
    while element.tag in ("mrow", "mstyle") and len(element) == 1:
        element = element[0]
    return element


def _bracket(text: str) -> str:
    """Add brackets, unless the text is one number, one symbol, a name, or in brackets already."""
    text = text.strip()
    is_one_symbol = sum(not _is_combining(letter) for letter in text) <= 1
    if is_one_symbol or re.fullmatch(r"\d[\d,.]*|\([^()]*\)", text):
        return text
    return text if text in ("log", "ln", "lim", "max", "min", "sin", "cos", "tan") else f"({text})"
