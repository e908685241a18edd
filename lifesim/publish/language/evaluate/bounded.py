"""A Jinja whose every loop, call, filter and operator is paid for from a budget."""

import inspect
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence, Sized
from functools import partial, update_wrapper
from random import Random
from types import BuiltinMethodType
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.lexer import Lexer
from jinja2.runtime import Context, LoopContext, Macro
from jinja2.sandbox import SandboxedEnvironment, safe_range
from jinja2.visitor import NodeTransformer

from lifesim.errors import LifesimError
from lifesim.publish.language.evaluate.budget import MAX_DEPTH, MAX_SIZE, Budget, Overrun, overrun
from lifesim.publish.language.evaluate.error_messages import FAULTS, misuse_error
from lifesim.publish.language.evaluate.parser import PageParser, page_lexer

# These take no longer for a long list.
_QUICK = {"length", "count", "first", "default", "d", "append", "pop", "get", "defined", "none"}
TOO_DEEP = f"macros can call each other {MAX_DEPTH} deep"


class Bounded(SandboxedEnvironment):
    """It ends soon, in little memory, and gives the same text every time."""

    intercepted_binops = frozenset(SandboxedEnvironment.default_binop_table)

    def __init__(
        self, filters: dict[str, Callable[..., object]], tests: dict[str, Any], **options: Any
    ) -> None:
        super().__init__(optimized=False, **options)  # or constants are worked out unpaid
        self.budget = Budget()
        self.operands: Collection[str] = ()  # the names before which | is an operator
        self._depth = 0
        chance = Random(0)
        del self.globals["lipsum"]
        self.globals["range"] = update_wrapper(partial(safe_range), range, updated=())
        self.filters.update(filters, random=lambda items: items[int(chance.random() * len(items))])
        self.tests.update(tests)
        for kind, table in (("filter", self.filters), ("test", self.tests)):
            table.update({name: self._paid(kind, name, it) for name, it in table.items()})

    @property
    def lexer(self) -> Lexer:
        return page_lexer()

    def parse(
        self, source: str, name: str | None = None, filename: str | None = None
    ) -> nodes.Template:
        return PageParser(self, source, self.operands).parse()

    def compile(self, source: Any, *arguments: Any, **options: Any) -> Any:
        tree = self.parse(source) if isinstance(source, str) else source
        try:
            tree = _Metering().visit(tree).set_environment(self)
            return super().compile(tree, *arguments, **options)
        except (SyntaxError, RecursionError, MemoryError):  # the last is Python's "too complex"
            message = "the page's tags are too intricate; split it"
            raise jinja2.TemplateSyntaxError(message, 1) from None

    def concat(self, parts: Iterable[str]) -> str:
        """The text of the page, or of a macro."""
        kept, size = [], 0
        for part in parts:
            if (size := size + len(part)) > MAX_SIZE:
                if isinstance(parts, Generator):  # raised where the page is, it has a line
                    parts.throw(overrun("characters"))
                raise overrun("characters")
            kept.append(part)
        self.budget.spend(size // 200)
        return "".join(kept)

    def turns(self, items: Any) -> Any:
        """What a loop goes through."""
        self.budget.spend(len(items) if isinstance(items, Sized) else 0)
        return items

    def weighed(self, value: Any) -> Any:
        """What is compared, or was cut from a list."""
        if not isinstance(value, jinja2.Undefined | dict):  # `in` is quick for any table
            self.budget.weigh(value)
        return value

    def call(self, context: Context, function: Any, /, *values: Any, **options: Any) -> Any:
        self.budget.spend()
        if inspect.ismethod(function) and function.__self__ is self:  # one of our hooks
            return function(*values)
        if self._depth >= MAX_DEPTH:
            raise Overrun(TOO_DEEP)
        self._depth += 1
        try:
            return self._called(context, function, values, options)
        finally:
            self._depth -= 1

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        self.budget.spend()
        try:
            self.budget.check_operator(operator, left, right)
            result = super().call_binop(context, operator, left, right)
        except FAULTS as error:
            raise misuse_error(operator, (left, right), error) from None
        if isinstance(result, complex):
            raise LifesimError("a negative number has no such power")
        return result

    def _called(
        self, context: Context, function: Any, values: Sequence[Any], options: dict[str, Any]
    ) -> Any:
        if isinstance(function, Macro | jinja2.Undefined) or not callable(function):
            return super().call(context, function, *values, **options)
        given = [*values, *(it for key, it in options.items() if not key.startswith("_"))]
        name = getattr(function, "__name__", "this call").lower()
        method = inspect.unwrap(function)  # the sandbox wraps `format`
        owner = [method.__self__] if isinstance(method, BuiltinMethodType) else []
        try:
            if isinstance(function, LoopContext):
                self.turns(values[0])
            elif name not in _QUICK and name != "namespace":
                self.budget.check_call(name if owner else "", owner[0] if owner else None, given)
            return super().call(context, function, *values, **options)
        except FAULTS as error:
            raise misuse_error(name, [*owner, *given], error) from None

    def _paid(self, kind: str, name: str, function: Any) -> Callable[..., Any]:
        @jinja2.pass_context
        def paid(context: Context, value: Any, /, *values: Any, **options: Any) -> Any:
            self.budget.spend()
            given = [*values, *options.values()]
            try:
                if name not in _QUICK and not isinstance(value, jinja2.Undefined):
                    self.budget.check_call(name, value, given)
                result = context.call(function, value, *values, **options)
            except FAULTS as error:
                raise misuse_error(f"the {kind} {name}", [value, *given], error) from None
            # A lazy list could be read only once, and has no length and no items to pick.
            return [*self._lazily(result, name, [value, *given])] if _is_lazy(result) else result

        return paid

    def _lazily(self, items: Iterator[Any], name: str, given: list[Any]) -> Iterator[Any]:
        try:
            for item in items:
                self.budget.spend()
                yield item
        except FAULTS as error:
            raise misuse_error(f"the filter {name}", given, error) from None


class _Metering(NodeTransformer):
    """Jinja's sandbox has no hook for a loop, a comparison or a slice."""

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        node.iter = _through("turns", node.iter)
        return node

    def visit_Operand(self, node: nodes.Operand) -> nodes.Node:
        self.generic_visit(node)
        if not isinstance(node.expr, nodes.Const):
            node.expr = _through("weighed", node.expr)
        return node

    def visit_Getitem(self, node: nodes.Getitem) -> nodes.Node:
        self.generic_visit(node)
        if not isinstance(node.arg, nodes.Slice):
            return node
        if isinstance(node.node, nodes.Const):  # or Python prints a warning about 1[1:]
            node.node = _through("weighed", node.node)
        return _through("weighed", node)


def _through(hook: str, node: nodes.Node) -> nodes.Call:
    return nodes.Call(nodes.EnvironmentAttribute(hook), [node], [], None, None, lineno=node.lineno)


def _is_lazy(value: object) -> bool:
    return isinstance(value, Iterator) and not isinstance(value, LoopContext)
