"""Code in colours."""

import ast
import re
from functools import cache

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from lifesim.publish.config.assets import MODEL


def highlight_code(code: str, language: str) -> Markup:
    """The code, line by line, so that a line that wraps on a phone can keep its indent."""
    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        lexer = TextLexer(stripnl=False)
    coloured = highlight(code, lexer, HtmlFormatter(nowrap=True)).split("\n")
    lines = [
        f'<span class="line" style="--indent: {len(plain) - len(plain.lstrip())}">{html}</span>'
        for plain, html in zip(code.removesuffix("\n").split("\n"), coloured, strict=False)
    ]
    return Markup("\n".join(lines))


@cache
def excerpt(language: str, function: str) -> Markup:
    """One function of a teaching file, highlighted."""
    source = (MODEL / f"simulation.{language}").read_text(encoding="utf-8")
    if language == "py":
        node = next(it for it in ast.parse(source).body if getattr(it, "name", "") == function)
        code = ast.get_source_segment(source, node) or ""
    else:
        code = re.findall(rf"^export function {function}\(.*?^}}", source, re.M | re.S)[0]
    return highlight_code(code, language)
