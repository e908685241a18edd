"""Compile a page so that each expression reports its own mistake, and the page goes on."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.visitor import NodeTransformer

from lifesim.publish.language.inserts import PROSE
from lifesim.publish.language.parse.scanner import STRING_LITERAL, Span, SpanKind, scan_phrase
from lifesim.publish.language.parse.template_source import Tag

_NAMED_IN_CLAIMS = (nodes.Name, nodes.Getattr, nodes.Getitem, nodes.Filter, nodes.Call)


class MistakeCatchingGenerator(CodeGenerator):
    """Wraps every call in the sandbox's `catch_mistakes`, and gives every tag its line."""

    def visit(self, node: nodes.Node, *arguments: Any, **options: Any) -> Any:
        if isinstance(node, nodes.Stmt):  # Jinja leaves the line out for some, such as `with`
            self.newline(node)
        return super().visit(node, *arguments, **options)

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        hook = node.node.name if isinstance(node.node, nodes.EnvironmentAttribute) else None
        is_wrapped = hook in (None, "print_value", "require_defined", "to_bool")
        if is_wrapped:
            self.write(f"environment.catch_mistakes({node.lineno}, lambda: ")
        super().visit_Call(node, frame, forward_caller=forward_caller)
        if is_wrapped:
            self.write(")")


class HookInserter(NodeTransformer):
    """Rewrites a page's tree, so that what it prints, tests and quotes calls the Sandbox."""

    def __init__(
        self, environment: Environment, tags: Sequence[Tag], names: Collection[str]
    ) -> None:
        """Take the tag on each line of the template, and the names that the page can use."""
        self._environment, self._tags, self._names = environment, tags, names
        self._tag_in_string = ""  # the tag within a caption that is being visited

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        node.nodes = [part for child in node.nodes for part in self._output_nodes(child)]
        return node

    def visit_If(self, node: nodes.If) -> nodes.Node:
        self.generic_visit(node)
        node.test = _hook("empty_if_skipped", node, _hook("to_bool", node, node.test))
        return node

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self._require_defined(node, "iter")
        node.iter = _hook("empty_if_skipped", node, node.iter)
        return node

    def visit_Assign(self, node: nodes.Assign) -> nodes.Node:
        return self._require_defined(node, "node")

    def visit_Compare(self, node: nodes.Compare) -> nodes.Node:
        return _require_comparable(node, self.generic_visit)

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        return _hook("concatenate", node, *map(self.visit, node.nodes))

    def visit_Const(self, node: nodes.Const) -> nodes.Node:
        text = node.value
        if not isinstance(text, str):
            return node
        if not re.search(r"\{\{|\{%\s|\{#\s|<!--", text):
            return _typed_text(text, node)
        # A caption may hold values and comments, as the page's text does.
        spans = [part for span in scan_phrase(text, self._names) for part in span.parts or [span]]
        parts, position = [], 0
        for span in spans:
            if span.kind in (SpanKind.VALUE, SpanKind.STATEMENT, SpanKind.HIDDEN, SpanKind.MISTAKE):
                parts.append(_typed_text(text[position : span.start], node))
                if span.kind != SpanKind.HIDDEN:
                    parts.append(self._parse_tag_in_string(span, node.lineno))
                position = span.end
        parts.append(_typed_text(text[position:], node))
        return _hook("concatenate", node, *parts)

    def visit_Call(self, node: nodes.Call) -> nodes.Node:
        if isinstance(node.node, nodes.Name) and node.node.name == "claim" and node.args:
            source = nodes.Const(_claim_source(self._tag_in_string or self._tags[node.lineno].text))
            rest = map(self.visit, node.args[1:])
            node.args = [
                _hook("record_claim_source", node, source, self._record_values(node.args[0])),
                *rest,
            ]
            return node
        return self.generic_visit(node)

    def _output_nodes(self, node: nodes.Expr) -> list[nodes.Expr]:
        if not isinstance(node, nodes.TemplateData):
            return [_hook("blank_if_skipped", node, _hook("print_value", node, self.visit(node)))]
        return [
            _hook("get_prose", node, nodes.Const(int(piece)))
            if piece.isdigit()
            else nodes.TemplateData(piece)
            for piece in node.data.split(PROSE)
        ]

    def _parse_tag_in_string(self, span: Span, line: int) -> Any:
        if span.kind != SpanKind.VALUE:
            advice = "text in quotes can hold {{ }}, but not {% %}"
            raise TemplateSyntaxError(span.text if span.kind == SpanKind.MISTAKE else advice, line)
        try:
            output = next(self._environment.parse(span.text).find_all(nodes.Output))
        except TemplateSyntaxError as error:
            raise TemplateSyntaxError(error.message or "", line) from None
        outer, self._tag_in_string = self._tag_in_string, span.text
        value = self.visit(output.nodes[0].set_lineno(line, override=True))
        self._tag_in_string = outer
        return value

    def _require_defined(self, node: nodes.Node, field: str) -> nodes.Node:
        self.generic_visit(node)
        setattr(node, field, _hook("require_defined", node, getattr(node, field)))
        return node

    def _record_values(self, node: Any) -> Any:
        """Have each value in a claim recorded with its source, to quote if the claim is false."""
        if isinstance(node, _NAMED_IN_CLAIMS):
            return _hook(
                "record_claim_value", node, nodes.Const(_source_of(node)), self.visit(node)
            )
        if isinstance(node, nodes.Const):
            return node
        if isinstance(node, nodes.Compare):
            return _require_comparable(node, self._record_values_in_children)
        return self._record_values_in_children(node)

    def _record_values_in_children(self, node: nodes.Node) -> nodes.Node:
        for field, value in node.iter_fields():
            if isinstance(value, nodes.Node):
                setattr(node, field, self._record_values(value))
            elif isinstance(value, list):
                setattr(node, field, [*map(self._record_values, value)])
        return node


def _hook(name: str, origin: nodes.Node, *arguments: nodes.Node) -> nodes.Call:
    """Return a call of the Sandbox's method `name`, on the line of `origin`."""
    call = nodes.Call(nodes.EnvironmentAttribute(name), list(arguments), [], None, None)
    call.set_lineno(origin.lineno)
    return call


def _require_comparable(node: nodes.Compare, visit: Callable[[nodes.Node], object]) -> nodes.Node:
    """Visit a comparison, and have it refuse missing values, unless it spells out `none`."""
    visit(node)
    sides: list[Any] = [node, *node.ops]
    if not any(side.expr == nodes.Const(None) for side in sides):
        for side in sides:
            side.expr = _hook("require_comparable", node, side.expr)
    return node


def _typed_text(text: str, origin: nodes.Node) -> nodes.Call:
    return _hook("typed_text", origin, nodes.Const(text), nodes.Const(origin.lineno))


def _claim_source(tag: str) -> str:
    """Return the tag's claim as it was typed, or "a claim" if it has several."""
    code = re.sub(STRING_LITERAL, lambda found: "x" * len(found[0]), tag, flags=re.DOTALL)
    first, *others = re.finditer(r"\bclaim\b", code)
    if others:
        return "a claim"
    depth = 0
    for position in range(first.end(), len(code)):
        depth += {"(": 1, ")": -1}.get(code[position], 0)
        if code[position] == ")" and not depth:
            return " ".join(tag[first.start() : position + 1].split())
    return "a claim"


def _source_of(node: nodes.Node | None) -> str:
    """Return an expression's source, rebuilt from its tree, with "..." for a rare part."""
    match node:
        case nodes.Name():
            return node.name
        case nodes.Const():
            return repr(node.value)
        case nodes.Getattr():
            return f"{_operand_source(node.node)}.{node.attr}"
        case nodes.Getitem():
            return f"{_operand_source(node.node)}[{_source_of(node.arg)}]"
        case nodes.Filter():
            return f"{_operand_source(node.node)} | {node.name}"
        case nodes.Call(
            node=nodes.EnvironmentAttribute(), args=[nodes.Const() as sign, left, right]
        ):
            return f"{_operand_source(left)} {sign.value} {_operand_source(right)}"
        case nodes.BinExpr():
            return f"{_operand_source(node.left)} {node.operator} {_operand_source(node.right)}"
        case nodes.Neg():
            return f"-{_operand_source(node.node)}"
        case nodes.List():
            return f"[{', '.join(map(_source_of, node.items))}]"
        case nodes.Keyword():
            return f"{node.key}={_source_of(node.value)}"
        case nodes.Call():
            return (
                f"{_source_of(node.node)}({', '.join(map(_source_of, [*node.args, *node.kwargs]))})"
            )
    return "..."


def _operand_source(node: nodes.Node | None) -> str:
    is_set_operation = isinstance(getattr(node, "node", None), nodes.EnvironmentAttribute)
    return (
        f"({_source_of(node)})"
        if is_set_operation or isinstance(node, nodes.BinExpr)
        else _source_of(node)
    )
