"""Any rule's table as a circuit of its own, for the rules that adders cannot decide.

The table is split by one cell of the block after another, into gates that put it together again.
A gate is known by its own table, so none is made twice. LLVM compiles the circuit alone, and the
engines' loops call it by its address, so a new rule does not compile them again.
"""

import operator
from functools import cache
from typing import Any

from llvmlite import ir
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from lifesim.core.engines.intrinsics import CIRCUIT, LANES
from lifesim.core.neighbourhoods import BLOCKS
from lifesim.core.rule import Rule

Gates = dict[int, tuple[str, int, int]]  # by its table: an instruction, and its inputs' tables

_ALWAYS = 2 ** len(BLOCKS) - 1
_CELLS = [sum(1 << block for block in BLOCKS if block >> cell & 1) for cell in range(9)]
# No one order suits every rule: edges first, corners first, or round the ring.
_ORDERS = ((4, 1, 3, 5, 7, 0, 2, 6, 8), (4, 0, 2, 6, 8, 1, 3, 5, 7), (0, 1, 2, 5, 8, 7, 6, 3, 4))


@cache
def circuit_of(rule: Rule) -> int:
    """The address for `call_circuit`, which is good in this process only. 0 for a B/S rule."""
    if rule.is_totalistic:
        return 0
    name = f"rule_{rule.table:x}"
    with global_compiler_lock:
        library = cpu_target.target_context.codegen().create_library(name)
        module = library.create_ir_module(name)
        _emit_circuit(rule.table, ir.Function(module, CIRCUIT, name))
        library.add_ir_module(module)
        return int(library.get_pointer_to_function(name))


def _emit_circuit(table: int, function: Any) -> None:
    builder, (block,) = ir.IRBuilder(function.append_basic_block()), function.args
    lanes = block.type.pointee
    values = {0: lanes([0] * LANES), _ALWAYS: lanes([-1] * LANES)}
    for at, cell in enumerate(_CELLS):
        values[cell] = builder.load(builder.gep(block, [ir.IntType(32)(at)]), align=8)
        values[cell ^ _ALWAYS] = builder.not_(values[cell])
    circuits = (_gates(table, order, by_change) for order in _ORDERS for by_change in (False, True))
    for result, (instruction, first, second) in min(circuits, key=len).items():
        values[result] = getattr(builder, instruction)(values[first], values[second])
    builder.store(values[table], block, align=8)
    builder.ret_void()


def _gates(table: int, order: tuple[int, ...], by_change: bool) -> Gates:
    """Return gates that compute the table, split by its cells in this order.

    With `by_change`, each split computes the xor of its two halves in place of the live half.
    """
    gates: Gates = {}
    known = {0, _ALWAYS, *_CELLS, *(cell ^ _ALWAYS for cell in _CELLS)}

    def gate(instruction: str, first: int, second: int) -> int:
        result: int = getattr(operator, instruction)(first, second)
        if result not in known:
            known.add(result)
            gates[result] = instruction, first, second
        return result

    def build(outcomes: int, splits: int) -> int:
        if outcomes in known:
            return outcomes
        cell, apart, rest = _CELLS[order[splits]], 1 << order[splits], splits + 1
        if_dead, if_alive = outcomes & ~cell, outcomes & cell
        if_dead, if_alive = if_dead | if_dead << apart, if_alive | if_alive >> apart
        if if_dead == if_alive:
            return build(outcomes, rest)
        if by_change or if_dead ^ if_alive in known:
            change = build(if_dead ^ if_alive, rest)
        elif if_dead & if_alive == if_dead:
            return gate("or_", build(if_dead, rest), gate("and_", cell, build(if_alive, rest)))
        elif if_dead & if_alive == if_alive:
            unless = gate("and_", cell ^ _ALWAYS, build(if_dead, rest))
            return gate("or_", build(if_alive, rest), unless)
        else:
            change = gate("xor", build(if_dead, rest), build(if_alive, rest))
        return gate("xor", build(if_dead, rest), gate("and_", cell, change))

    build(table, 0)
    return gates
