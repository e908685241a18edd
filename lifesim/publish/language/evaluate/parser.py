"""Jinja's parser, with powers as in mathematics, and the operators of sets.

It refuses deep nesting itself, because what Python can compile differs between its versions.
"""

import operator
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain, pairwise
from math import inf
from typing import Any

from jinja2 import Environment, nodes
from jinja2.lexer import Lexer, Token, TokenStream
from jinja2.parser import Parser

SET_OPERATORS = {"|": operator.or_, "^": operator.xor, "&": operator.and_}  # the loosest first
_MAX_NESTING = {"tags": 16, "brackets": 20}  # Python compiles 20 nested loops at most
_MAX_OPERATIONS = 60
_MAX_ELIFS = 500  # Python nests each in the one before
_TOO_INTRICATE = (
    f"an expression can chain {_MAX_OPERATIONS} operations; work out a part first with {{% set %}}"
)


@cache
def page_lexer() -> Lexer:
    """Return Jinja's lexer, extended with the operators ^ and &."""
    lexer = Lexer(Environment(keep_trailing_newline=True))
    for state in ("variable_begin", "block_begin"):
        rules = lexer.rules[state]
        rules.append(rules[-1]._replace(pattern=re.compile("[&^]"), tokens="sign"))
    return lexer


def _mark_union_operators(tokens: Iterable[Token], operands: Collection[str]) -> Iterator[Token]:
    """Turn | into an operator where a bracket or one of these names follows, and no filter."""
    for token, following in pairwise(chain(tokens, [Token(0, "eof", "")])):
        is_operand = following.type == "lparen" or (
            following.type == "name" and following.value in operands
        )
        yield token._replace(type="sign") if token.type == "pipe" and is_operand else token


class PageParser(Parser):
    """Parses a page, or one tag in a caption."""

    def __init__(self, environment: Environment, source: str, operands: Collection[str]) -> None:
        super().__init__(environment, source)
        self._operands = operands
        self._depth = Counter(brackets=-1)  # an expression's own level has no bracket
        self._source = source
        self._bracketed: set[int] = set()

    def parse(self) -> nodes.Template:
        try:
            self.stream = TokenStream(
                _mark_union_operators(self.stream, self._operands), None, None
            )
            tree = super().parse()
        except RecursionError:
            self.fail(_TOO_INTRICATE)
        except ValueError:
            longest = max(re.findall(r"[\d_]+", self._source), key=len)
            line = self._source.partition(longest)[0].count("\n") + 1
            self.fail("this number has too many digits", line)
        stack: list[tuple[nodes.Node, int, int]] = [(tree, 0, _MAX_ELIFS)]
        while stack:
            node, depth, elifs_left = stack.pop()
            self._check_node(node, depth)
            if isinstance(node, nodes.Expr):
                depth += 1
            elifs = node.elif_ if isinstance(node, nodes.If) else []
            if len(elifs) > elifs_left:
                advice = "look the value up in a table"
                self.fail(f"an if can have {_MAX_ELIFS} elifs; {advice}", elifs[elifs_left].lineno)
            stack += [(child, depth, elifs_left - len(elifs)) for child in node.iter_child_nodes()]
        return tree

    def parse_statement(self) -> nodes.Node | list[nodes.Node]:
        with self._nested("tags"):
            return super().parse_statement()

    def parse_expression(self, with_condexpr: bool = True) -> nodes.Expr:
        with self._nested("brackets"):
            return super().parse_expression(with_condexpr)

    def parse_primary(self, with_namespace: bool = False) -> nodes.Expr:
        is_bracketed = self.stream.current.type == "lparen"
        node = super().parse_primary(with_namespace)
        if is_bracketed:
            self._bracketed.add(id(node))
        return node

    def parse_math1(self, signs: str = "".join(SET_OPERATORS)) -> nodes.Expr:
        """Parse + and -, and the operators of sets, which bind less tightly, as in Python."""
        if not signs:
            return super().parse_math1()
        node = self.parse_math1(signs[1:])
        while self.stream.skip_if(f"sign:{signs[0]}"):
            parts = [nodes.Const(signs[0]), node, self.parse_math1(signs[1:])]
            hook = nodes.EnvironmentAttribute("combine_patterns")
            node = nodes.Call(hook, parts, [], None, None)
            node.set_lineno(parts[1].lineno)
        return node

    def parse_pow(self) -> nodes.Expr:
        """Parse ** so that 2**3**2 is 512 and -2**2 is -4, where Jinja has 64 and 4."""
        base = self.parse_unary()
        return self._power(base, self.parse_pow()) if self.stream.skip_if("pow") else base

    def _power(self, base: nodes.Expr, exponent: nodes.Expr) -> nodes.Expr:
        if isinstance(base, nodes.Neg | nodes.Pos) and id(base) not in self._bracketed:
            base.node = self._power(base.node, exponent)
            return base
        return nodes.Pow(base, exponent, lineno=base.lineno)

    @contextmanager
    def _nested(self, kind: str) -> Iterator[None]:
        self._depth[kind] += 1
        if self._depth[kind] > _MAX_NESTING[kind]:
            self.fail(f"{kind} can nest {_MAX_NESTING[kind]} deep")
        yield
        self._depth[kind] -= 1

    def _check_node(self, node: nodes.Node, depth: int) -> None:
        if depth > _MAX_OPERATIONS:
            self.fail(_TOO_INTRICATE, node.lineno)
        match node:
            case nodes.Call() | nodes.Filter() | nodes.Test():
                self._refuse_duplicates((keyword.key, keyword) for keyword in node.kwargs)
            case nodes.Macro() | nodes.CallBlock():
                self._refuse_duplicates((parameter.name, parameter) for parameter in node.args)
            case nodes.Dict():
                keys = [pair.key for pair in node.items]
                self._refuse_duplicates(
                    (key.value, key) for key in keys if isinstance(key, nodes.Const)
                )
            case nodes.Keyword() if node.key.startswith("_"):
                self.fail(f"there is no option {node.key!r}", node.lineno)
            case nodes.Mul() | nodes.Div() | nodes.FloorDiv() | nodes.Sub() | nodes.Pow():
                last = node.right  # or 2 * 10 | n would print 1010
                if isinstance(last, nodes.Filter) and last.name in ("n", "percent", "counted"):
                    example = f"(a {node.operator} b) | {last.name}"
                    self.fail(f"put the sum in brackets, as in {example}", node.lineno)
            case nodes.Const() if node.value == inf:
                self.fail("this number is too large", node.lineno)

    def _refuse_duplicates(self, named: Iterable[tuple[Any, nodes.Node]]) -> None:
        seen = set()
        for name, node in named:
            if name in seen:
                self.fail(f"{name} is given twice", node.lineno)
            seen.add(name)
