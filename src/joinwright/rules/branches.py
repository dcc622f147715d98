"""Choose the branches of a rule, and with them the examples that count as mistakes.

An example that the main program fails earns a branch if a plain program fits it and its input
looks different. Otherwise it is cheaper to set it aside.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from joinwright.rules import patterns
from joinwright.rules.conditions import Condition, always, conditions
from joinwright.rules.operators.logic import Literal
from joinwright.rules.ranking import Program
from joinwright.rules.task import Piece, Task, members

_MISTAKE = 12.0
_STILL_ANSWERED = 0.8
_PER_BRANCH, _PER_NOISY_BRANCH = 2.0, 5.0
_MISROUTED, _UNANSWERED = 5.0, 2.5
_BEAM, _DEPTH = 5, 10
_PLAIN_PIECE = 3.0
_LUCKY_TEST = 12.0
_PLACEHOLDER = re.compile(
    r"\W*|0|n/?a|null|none|nan|other|(?:unknown|invalid|missing|error|not?)\b.*", re.IGNORECASE
)

Branch = tuple[Condition, Program]


class Plan(NamedTuple):
    """`cost` is what the branches cost so far; `open` the rows that none has taken."""

    cost: float
    branches: tuple[Branch, ...]
    open: int
    right: int


def plans(task: Task, programs: Sequence[Program]) -> list[Plan]:
    """The best few lists of branches, best first, with their whole cost."""
    is_settled = any(settles(task, program) for program in programs)
    tests = [always(task)] if is_settled else task.once(conditions)
    beam, found = [Plan(0.0, (), task.all_rows, 0)], []
    for _ in range(2 if task.effort.quick else _DEPTH):
        longer = [new for plan in beam for new in _extended(task, plan, programs, tests)]
        found += sorted((_closed(task, plan) for plan in longer), key=lambda plan: plan.cost)[:4]
        best: dict[int, Plan] = {}
        for plan in sorted(longer, key=lambda plan: _promise(task, plan)):
            if plan.open & task.all_examples and plan.cost < min(p.cost for p in found):
                best.setdefault(plan.open & task.all_examples, plan)
            if len(best) == _BEAM:
                break
        beam = list(best.values())
    return sorted(found, key=lambda plan: plan.cost)[:4]


def settles(task: Task, program: Program) -> bool:
    """Whether the program fits so well that branches are not worth a look."""
    is_natural = program.strain < 1 and program.doubt < 3
    beyond_chance = is_natural or task.size > 5 or task.size == 1 or task.effort.quick
    return program.right == task.all_examples and beyond_chance


def _promise(task: Task, plan: Plan) -> float:
    return plan.cost + 0.5 * _MISTAKE * (plan.open & task.all_examples).bit_count()


def _closed(task: Task, plan: Plan) -> Plan:
    cost = plan.cost + _MISTAKE * (plan.open & task.all_examples).bit_count()
    if plan.right != task.all_examples:
        # Among noisy examples, some word or other always singles out a few.
        lucky = sum(not test.structural and test.support < 4 for test, _ in plan.branches)
        lucky += sum(_is_rare_constant(program) for _, program in plan.branches)
        cost += _LUCKY_TEST * lucky + _PER_NOISY_BRANCH * (len(plan.branches) - 1)
    return plan._replace(cost=cost + _UNANSWERED * task.share(plan.open))


def _is_rare_constant(program: Program) -> bool:
    node = program.node
    return (
        isinstance(node, Literal)
        and program.right.bit_count() < 4
        and not _PLACEHOLDER.fullmatch(node.text)
    )


def _extended(
    task: Task, plan: Plan, programs: Sequence[Program], tests: list[Condition]
) -> Iterator[Plan]:
    for program in programs:
        if not program.right & plan.open:
            continue
        alike = task.once(Task.resembling, program.right)
        size = program.cost + program.doubt
        price = _PER_BRANCH + 0.4 * min(size, 8) + 0.15 * size + 0.3 * program.doubt
        price += min(1.2 * program.strain, 10)
        seen = set()
        for test in tests:
            taken = plan.open & test.rows & program.filled
            right = taken & program.right
            wrong = (taken & task.all_examples).bit_count() - right.bit_count()
            if not right or taken in seen or (wrong > right.bit_count() and test.test is not None):
                continue
            if right != task.all_examples and not _earns_branch(task, program, test, right):
                continue
            seen.add(taken)
            cost = price + test.cost + (_MISTAKE + _STILL_ANSWERED) * wrong
            cost += _MISROUTED * task.share(taken & ~alike)
            # Whatever else turns up would fall to this branch, on the word of few examples.
            cost += 0.5 / right.bit_count() * (test.test is None or not test.holds)
            yield Plan(
                plan.cost + cost,
                (*plan.branches, (test, program)),
                plan.open & ~taken,
                plan.right | right,
            )


def _earns_branch(task: Task, program: Program, test: Condition, right: int) -> bool:
    if not test.structural and right.bit_count() < 2:
        return False
    return program.right.bit_count() > 6 or task.once(_is_plain, program)


def spells_out_words(task: Task, program: Program) -> bool:
    """Whether its literals hold a word that no other example's output has."""
    own = members(program.right)[:1]
    others = " ".join(other for row, other in enumerate(task.outputs) if row not in own)
    literal = "".join(p.value if isinstance(p.node, Literal) else " " for p in program.pieces)
    return not set(patterns.words(literal)) <= set(patterns.words(others))


def _is_plain(task: Task, program: Program) -> bool:
    """Whether a program is too simple to have fitted its few examples by chance."""
    own, support = members(program.right)[0], program.right.bit_count()
    output = task.outputs[own]
    if isinstance(program.node, Literal):
        two_classes = len(set(task.outputs)) == 2 < task.size
        return support > 1 or two_classes or bool(_PLACEHOLDER.fullmatch(output))
    computed = [piece for piece in program.pieces if not isinstance(piece.node, Literal)]
    runs = len(patterns.spans(patterns.RUN, output))

    def allowance(piece: Piece) -> float:
        """Short values turn up by chance, so each character explained buys a little more cost."""
        values = {task.batch[piece.node][row] or "" for row in members(program.right)}
        return _PLAIN_PIECE + 0.55 * sum(min(len(value), 4) for value in values)

    return (
        (support > 2 or program.strain < 0.5)
        and (support > 3 or not spells_out_words(task, program))
        and all(piece.cost <= allowance(piece) for piece in computed)
        and (support > 3 or len(computed) <= runs + 2)
        and (support > 3 or program.cost <= 5.0 + (3.0 + 1.6 * support) * runs)
    )
