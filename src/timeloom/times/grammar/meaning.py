"""Compiles a rule's `means`: calls of operators, captured names, numbers and arithmetic.

The syntax is Python's, but nothing is handed to `eval`: a file of terms can't run code.
"""

import ast
import operator
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

from timeloom.times.grammar.operators import OPERATORS, combine_nodes
from timeloom.values import Duration

Captures = Mapping[str, Any]
Evaluator = Callable[[Captures], Any]


def _check_size(value: Any) -> Any:
    """Raises ValueError for a huge `value`, which a recursive rule could grow without limit."""
    if isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) > 1e30:
        raise ValueError
    if isinstance(value, str) and len(value) > 100:
        raise ValueError
    return value


def _divide_numbers(first: Any, second: Any) -> Fraction:
    if not second:
        raise ValueError
    return Fraction(first, second)


def _multiply_numbers(first: Any, second: Any) -> Any:
    if isinstance(first, str | Duration) or isinstance(second, str | Duration):
        raise TypeError("* multiplies numbers")
    return first * second


_BINARY: dict[type, Callable[[Any, Any], Any]] = {
    ast.BitAnd: combine_nodes,
    ast.Add: lambda first, second: first if second is None else first + second,
    ast.Sub: operator.sub,
    ast.Mult: _multiply_numbers,
    ast.Div: _divide_numbers,
    ast.FloorDiv: lambda first, second: _divide_numbers(first, second) // 1,
    ast.Mod: lambda first, second: first - _divide_numbers(first, second) // 1 * second,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


def compile_meaning(source: str, names: Collection[str]) -> Evaluator:
    """Compiles `source` to a function of the captures. Raises TypeError if it is invalid."""
    try:
        return _compile_node(ast.parse(source.strip(), mode="eval").body, names)
    # `ast.parse` raises MemoryError on a parser stack overflow.
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise TypeError(f"can't read {source!r}: check its brackets and quotes") from None


def _compile_node(node: ast.expr, names: Collection[str]) -> Evaluator:
    match node:
        case ast.Constant(value=int() | str() | None as constant):
            return lambda captures: constant
        case ast.Name(id=name):
            if name not in names:
                raise TypeError(f"{name!r} is not captured by the rule; put quotes around a word")
            return lambda captures: captures.get(name)
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign):
            inner = _compile_node(node.operand, names)
            factor = -1 if isinstance(sign, ast.USub) else 1
            return lambda captures: _multiply_numbers(inner(captures), factor)
        case ast.BinOp(op=op) if type(op) in _BINARY:
            apply = _BINARY[type(op)]
            left, right = _compile_node(node.left, names), _compile_node(node.right, names)
            return lambda captures: _check_size(apply(left(captures), right(captures)))
        case ast.BoolOp():
            operands = [_compile_node(child, names) for child in node.values]
            return partial(_evaluate_boolean, operands, isinstance(node.op, ast.Or))
        case ast.Compare(ops=ops) if all(type(op) in _COMPARISONS for op in ops):
            operands = [_compile_node(child, names) for child in (node.left, *node.comparators)]
            return partial(_evaluate_comparison, operands, [_COMPARISONS[type(op)] for op in ops])
        case ast.Call(func=ast.Name(id=name)):
            return _compile_call(name, node, names)
    raise TypeError(f"{ast.unparse(node)!r} is not allowed in a meaning")


def _evaluate_boolean(operands: list[Evaluator], is_or: bool, captures: Captures) -> Any:
    for operand in operands:
        if bool(value := operand(captures)) == is_or:
            break
    return value


def _evaluate_comparison(operands: list[Evaluator], tests: list[Any], captures: Captures) -> bool:
    pairs = pairwise([operand(captures) for operand in operands])
    return all(test(*pair) for test, pair in zip(tests, pairs, strict=True))


def _compile_call(name: str, node: ast.Call, names: Collection[str]) -> Evaluator:
    if name not in OPERATORS:
        raise TypeError(f"unknown operator {name!r}: choose from {', '.join(sorted(OPERATORS))}")
    function = OPERATORS[name]
    hints = function.__annotations__.items()
    types = {key: hint for key, hint in hints if key != "return" and hint is not Any}
    positional = [_compile_node(argument, names) for argument in node.args]
    named = {str(keyword.arg): _compile_node(keyword.value, names) for keyword in node.keywords}

    def evaluate_call(captures: Captures) -> Any:
        arguments = [argument(captures) for argument in positional]
        keywords = {key: argument(captures) for key, argument in named.items()}
        for key, value in (*zip(types, arguments, strict=False), *keywords.items()):
            if key in types and not isinstance(value, types[key]):
                raise TypeError(f"{name}() can't take {value!r} as its {key!r}")
        return function(*arguments, **keywords)

    return evaluate_call
