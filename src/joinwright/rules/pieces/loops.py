"""Pieces made from any number of words: initials, lists, regrouped characters."""

from collections.abc import Callable, Iterator

from joinwright.rules import patterns
from joinwright.rules.macros.text import Capitalise
from joinwright.rules.operators.cut import Cut
from joinwright.rules.operators.logic import Item, When, concat
from joinwright.rules.operators.loop import Each
from joinwright.rules.operators.text import Has, Lookup, Lower, Pad, Replace, Slice
from joinwright.rules.patterns import compiled, none_of
from joinwright.rules.pieces.cuts import cased, sources
from joinwright.rules.pieces.rewrites import separators
from joinwright.rules.task import Piece, Task
from joinwright.rules.tree import Batch, Node

_IT = Item()
_INITIAL = Slice(_IT, 0, 1)
_NIBBLES = tuple((f"{n:x}", f"{n:04b}") for n in range(16))
_TOKENS = (
    (0.0, patterns.NAME),
    (0.1, patterns.WORD),
    (0.2, patterns.CODE),
    (0.1, patterns.DIGITS),
    (0.4, patterns.DECIMAL),
    (0.4, patterns.CAPITALS),
    (0.3, f"{patterns.UPPER}{patterns.LETTER}*"),
    (1.4, patterns.UPPER),
    (0.3, patterns.EMAIL),
)
# A cost, the loop's body, and what the body makes of the first match, to rule most loops out fast.
_BODIES: tuple[tuple[float, Node, Callable[[str], str]], ...] = (
    (2.6, _IT, str),
    (3.2, _INITIAL, lambda match: match[0]),
    (3.3, concat(_INITIAL, "."), lambda match: match[0] + "."),
    (3.0, Capitalise(_IT, "sentence"), str),
    (4.6, When(Has(Lower(_IT), patterns.MINOR_WORD), _INITIAL, holds=False), lambda match: ""),
    (3.6, Replace(_IT, "^0+([0-9])", "\\1"), lambda match: match.lstrip("0")),
    (3.8, Pad(_IT, 2), lambda match: match.zfill(2)),
    (3.8, Pad(_IT, 3), lambda match: match.zfill(3)),
)


def propose(task: Task, seed: int) -> Iterator[Piece]:
    output = task.outputs[seed]
    joints = ["", *separators(output)]
    for column, text in task.texts(seed):
        if len(text) > 500 and len(output) > 500:
            continue
        found = task.once(sources, column, seed)
        sides = [s for s in found if isinstance(s.node, Cut) and s.node.keep in ("before", "after")]
        for source in [found[0], *sides[: 2 if task.effort.quick else 14]]:
            for piece in _loops(source, output, joints):
                yield from cased([piece], piece.value, output)
        for piece in _regrouped(found[0], output, joints):
            yield from cased([piece], piece.value, output)


def _loops(source: Piece, output: str, joints: list[str]) -> Iterator[Piece]:
    within, text = output.lower(), source.value
    fields = [(0.6, f"{none_of(mark)}+") for mark in ",;|" if mark in text]
    for token_cost, pattern in (*_TOKENS, *fields):
        matches = compiled(pattern).findall(text)
        if len(matches) < 2:
            continue
        alone = Batch([(match,) for match in matches])
        for cost, body, preview in _BODIES:
            if preview(matches[0]).lower() not in within:
                continue
            results = [result for result in alone[body] if result]
            for joint in joints if len(results) > 1 else ():
                for backwards in (False, True):
                    value = joint.join(results[::-1] if backwards else results)
                    if value.lower() in within:
                        node = Each(source.node, pattern, body, joint, backwards)
                        yield Piece(source.cost + token_cost + cost + 2 * backwards, node, value)


def _regrouped(source: Piece, output: str, joints: list[str]) -> Iterator[Piece]:
    text = source.value
    for joint in joints:
        size = output.find(joint) if joint else 0
        if 0 < size < min(len(text), 9):
            value = joint.join(text[at : at + size] for at in range(0, len(text), size))
            yield Piece(4.5, Each(source.node, f"{patterns.ANY}{{1,{size}}}", _IT, joint), value)
        if compiled("[0-9A-Fa-f]+").fullmatch(text):
            node = Each(Lower(source.node), patterns.ANY, Lookup(_IT, _NIBBLES, "4 bits"), joint)
            yield Piece(4.5, node, joint.join(f"{int(digit, 16):04b}" for digit in text))
