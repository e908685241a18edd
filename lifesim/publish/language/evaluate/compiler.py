"""Compile a page so that each expression reports its own mistake, and the page goes on."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.visitor import NodeTransformer

from lifesim.publish.language.inserts import PROSE
from lifesim.publish.language.parse.scanner import STRING, Kind, Span, scan_phrase
from lifesim.publish.language.parse.template_source import Tag

_QUOTED = (nodes.Name, nodes.Getattr, nodes.Getitem, nodes.Filter, nodes.Call)


class GuardingGenerator(CodeGenerator):
    """Makes every call through the environment's `guarded`, and gives every tag its line."""

    def visit(self, node: nodes.Node, *arguments: Any, **options: Any) -> Any:
        if isinstance(node, nodes.Stmt):  # Jinja leaves the line out for some, such as `with`
            self.newline(node)
        return super().visit(node, *arguments, **options)

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        hook = node.node.name if isinstance(node.node, nodes.EnvironmentAttribute) else None
        if is_guarded := hook in (None, "shown", "defined", "truth"):
            self.write(f"environment.guarded({node.lineno}, lambda: ")
        super().visit_Call(node, frame, forward_caller=forward_caller)
        self.write(")" * is_guarded)


class Hooks(NodeTransformer):
    """Sends what a page prints, tests and types through the methods of the sandbox."""

    def __init__(
        self, environment: Environment, tags: Sequence[Tag], names: Collection[str]
    ) -> None:
        """`tags` has the tag on each line of the template, and `names` what the page can use."""
        self._environment, self._tags, self._names = environment, tags, names
        self._in_quotes = ""  # the tag within a caption that is being visited

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        node.nodes = [part for it in node.nodes for part in self._printed(it)]
        return node

    def visit_If(self, node: nodes.If) -> nodes.Node:
        self.generic_visit(node)
        node.test = _hook("unless_skipped", node, _hook("truth", node, node.test))
        return node

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self._checking(node, "iter")
        node.iter = _hook("unless_skipped", node, node.iter)
        return node

    def visit_Assign(self, node: nodes.Assign) -> nodes.Node:
        return self._checking(node, "node")

    def visit_Compare(self, node: nodes.Compare) -> nodes.Node:
        return _checking_operands(node, self.generic_visit)

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        return _hook("concatenated", node, *map(self.visit, node.nodes))

    def visit_Const(self, node: nodes.Const) -> nodes.Node:
        if not isinstance(node.value, str):
            return node
        if not re.search(r"\{\{|\{%\s|\{#\s|<!--", text := node.value):
            return _typed(text, node)
        parts, position = [], 0  # a caption may hold values and comments, as the text does
        for span in (
            it for whole in scan_phrase(text, self._names) for it in whole.parts or [whole]
        ):
            if span.kind in (Kind.VALUE, Kind.STATEMENT, Kind.UNSEEN, Kind.MISTAKE):
                parts.append(_typed(text[position : span.start], node))
                parts += [] if span.kind == Kind.UNSEEN else [self._quoted_value(span, node.lineno)]
                position = span.end
        parts.append(_typed(text[position:], node))
        return _hook("concatenated", node, *parts)

    def visit_Call(self, node: nodes.Call) -> nodes.Node:
        if isinstance(node.node, nodes.Name) and node.node.name == "claim" and node.args:
            typed = nodes.Const(_claim_in(self._in_quotes or self._tags[node.lineno].text))
            rest = map(self.visit, node.args[1:])
            node.args = [_hook("claimed", node, typed, self._noting(node.args[0])), *rest]
            return node
        return self.generic_visit(node)

    def _printed(self, node: nodes.Expr) -> list[nodes.Expr]:
        if not isinstance(node, nodes.TemplateData):
            return [_hook("or_blank", node, _hook("shown", node, self.visit(node)))]
        return [
            _hook("prose", node, nodes.Const(int(it))) if it.isdigit() else nodes.TemplateData(it)
            for it in node.data.split(PROSE)
        ]

    def _quoted_value(self, span: Span, line: int) -> Any:
        if span.kind != Kind.VALUE:
            advice = "text in quotes can hold {{ }}, but not {% %}"
            raise TemplateSyntaxError(span.text if span.kind == Kind.MISTAKE else advice, line)
        try:
            output = next(self._environment.parse(span.text).find_all(nodes.Output))
        except TemplateSyntaxError as error:
            raise TemplateSyntaxError(error.message or "", line) from None
        outer, self._in_quotes = self._in_quotes, span.text
        value = self.visit(output.nodes[0].set_lineno(line, override=True))
        self._in_quotes = outer
        return value

    def _checking(self, node: nodes.Node, field: str) -> nodes.Node:
        self.generic_visit(node)
        setattr(node, field, _hook("defined", node, getattr(node, field)))
        return node

    def _noting(self, node: Any) -> Any:
        """Have each value in a claim noted beside its name, for the message if it is false."""
        if isinstance(node, _QUOTED):
            return _hook("noted", node, nodes.Const(_spelt(node)), self.visit(node))
        if isinstance(node, nodes.Const):
            return node
        if isinstance(node, nodes.Compare):
            return _checking_operands(node, self._noting_children)
        return self._noting_children(node)

    def _noting_children(self, node: nodes.Node) -> nodes.Node:
        for field, value in node.iter_fields():
            if isinstance(value, nodes.Node):
                setattr(node, field, self._noting(value))
            elif isinstance(value, list):
                setattr(node, field, [*map(self._noting, value)])
        return node


def _hook(name: str, at: nodes.Node, *arguments: nodes.Node) -> nodes.Call:
    call = nodes.Call(nodes.EnvironmentAttribute(name), list(arguments), [], None, None)
    call.set_lineno(at.lineno)
    return call


def _checking_operands(node: nodes.Compare, visit: Callable[[nodes.Node], object]) -> nodes.Node:
    """Visit a comparison, and have it refuse missing values, unless it spells out `none`."""
    visit(node)
    sides: list[Any] = [node, *node.ops]
    if not any(side.expr == nodes.Const(None) for side in sides):
        for side in sides:
            side.expr = _hook("comparable", node, side.expr)
    return node


def _typed(text: str, at: nodes.Node) -> nodes.Call:
    return _hook("typed", at, nodes.Const(text), nodes.Const(at.lineno))


def _claim_in(tag: str) -> str:
    """The tag's claim as it was typed, if it has just one."""
    code = re.sub(STRING, lambda it: "x" * len(it[0]), tag, flags=re.DOTALL)
    depth, (first, *others) = 0, re.finditer(r"\bclaim\b", code)
    for at in range(first.end(), 0 if others else len(code)):
        depth += (code[at] == "(") - (code[at] == ")")
        if code[at] == ")" and not depth:
            return " ".join(tag[first.start() : at + 1].split())
    return "a claim"


def _spelt(node: nodes.Node | None) -> str:
    match node:
        case nodes.Name():
            return node.name
        case nodes.Const():
            return repr(node.value)
        case nodes.Getattr():
            return f"{_operand(node.node)}.{node.attr}"
        case nodes.Getitem():
            return f"{_operand(node.node)}[{_spelt(node.arg)}]"
        case nodes.Filter():
            return f"{_operand(node.node)} | {node.name}"
        case nodes.Call(
            node=nodes.EnvironmentAttribute(), args=[nodes.Const() as sign, left, right]
        ):
            return f"{_operand(left)} {sign.value} {_operand(right)}"
        case nodes.BinExpr():
            return f"{_operand(node.left)} {node.operator} {_operand(node.right)}"
        case nodes.Neg():
            return f"-{_operand(node.node)}"
        case nodes.List():
            return f"[{', '.join(map(_spelt, node.items))}]"
        case nodes.Keyword():
            return f"{node.key}={_spelt(node.value)}"
        case nodes.Call():
            return f"{_spelt(node.node)}({', '.join(map(_spelt, [*node.args, *node.kwargs]))})"
    return "..."


def _operand(node: nodes.Node | None) -> str:
    is_of_sets = isinstance(getattr(node, "node", None), nodes.EnvironmentAttribute)
    return f"({_spelt(node)})" if is_of_sets or isinstance(node, nodes.BinExpr) else _spelt(node)
