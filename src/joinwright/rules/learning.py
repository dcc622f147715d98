"""From examples to a rule."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from typing import Any

from joinwright.errors import InvalidInput, NoRuleFound
from joinwright.rules.branches import Plan, plans, settles, spells_out_words
from joinwright.rules.guards import (
    guarded,
    reads_input,
    with_own_word,
    without_blanks,
    without_guesses,
    without_passing_through,
)
from joinwright.rules.macros.text import HasWord
from joinwright.rules.operators.logic import first
from joinwright.rules.operators.text import Lookup
from joinwright.rules.ranking import Program, finished
from joinwright.rules.rows import as_given, first_few, read_examples, row_key, sample_inputs
from joinwright.rules.rule import Rule
from joinwright.rules.search import Search
from joinwright.rules.seeds import seeds_in_order, unlike
from joinwright.rules.task import QUICK, THOROUGH, Example, Task, row_shape, spread, varied
from joinwright.rules.tree import Batch, Node, Row, walk

_STAKE, _SETTLED_STAKE = 7.0, 1.5
_MARGIN, _WIDEST_MARGIN = 1.5, 6.0
_MIXED_RESULTS = 3.0
_ROUNDS = 3


def learn_rule(
    examples: Iterable[Any],
    inputs: Any = None,
    *,
    day_first: bool | None = None,
    decimal: str | None = None,
    quick: bool = False,
) -> Rule:
    """The rule that best explains the examples, or `NoRuleFound`. It never warns.

    `quick` is for guessed examples, half of which may be unrelated: it searches far less, learns
    no lookups or constants, and wants three examples behind a rule.
    """
    if decimal not in (None, ".", ","):
        raise InvalidInput(f"decimal must be '.' or ',', not {decimal!r}.")
    if day_first not in (None, True, False):
        raise InvalidInput(f"day_first must be True, False or None, not {day_first!r}.")
    counts = Counter(read_examples(examples))
    distinct = sorted(counts, key=lambda example: (row_key(example[0]), example[1]))
    rows, repeats = sample_inputs(inputs, len(distinct[0][0]))
    task = partial(
        Task,
        effort=QUICK if quick else THOROUGH,
        day_first=day_first,
        decimal=decimal,
        repeats=repeats or counts.total() >= 2 * len(counts),
    )
    programs, failed = _fit(task, distinct, counts, rows, quick)
    set_aside = set(failed)
    fitted = [example for example in distinct if example not in set_aside]
    if not _borne_out(fitted, failed, quick):
        raise NoRuleFound(_why_not(distinct, failed))
    (_, program), *rivals = programs
    return Rule.learned(program, rivals, fitted, failed, rows)


def _fit(
    make_task: Callable[..., Task],
    examples: list[Example],
    counts: Counter[Example],
    inputs: list[Row],
    quick: bool,
) -> tuple[list[tuple[float, Node]], list[Example]]:
    """Search on a few examples, check on all, and search again with some that failed."""
    working = _working_set(examples, counts, (QUICK if quick else THOROUGH).examples)
    if len(examples) > len(working):
        inputs = [*inputs, *(row for row, _ in spread(examples, 500))]
    all_inputs = Batch([row for row, _ in examples])
    programs: list[tuple[float, Node]] = []
    failed = examples
    for _ in range(1 if quick else _ROUNDS):
        found = _best_programs(make_task(working, inputs))
        outputs = all_inputs[found[0][1]] if found else [None] * len(examples)
        missed = [e for e, output in zip(examples, outputs, strict=True) if output != e[1]]
        if len(missed) >= len(failed):
            break
        programs, failed = found, missed
        unseen = [example for example in failed if example not in working]
        if not unseen:
            break
        working = [*working, *(example for example, _ in varied(unseen, 8, _example_shape))]
    return programs, failed


def _example_shape(example: Example) -> str:
    return row_shape((*example[0], example[1]))


def _working_set(distinct: list[Example], counts: Counter[Example], size: int) -> list[Example]:
    """Examples to search on: half typical, half varied, and none that its own input outvotes."""
    votes: dict[object, int] = {}
    for example in distinct:
        votes[example[0]] = max(votes.get(example[0], 0), counts[example])
    kept = [example for example in distinct if counts[example] == votes[example[0]]]
    if len(kept) <= size:
        return kept
    unusual = (example for example, _ in varied(kept, size // 2, _example_shape))
    return list(dict.fromkeys((*spread(kept, size // 2), *unusual)))


def _borne_out(fitted: list[Example], failed: list[Example], quick: bool) -> bool:
    support, total = len(fitted), len(fitted) + len(failed)
    # One output for most examples is no reason to give it to every input.
    if len({output for _, output in fitted}) == 1 and len(failed) > 0.15 * total:
        return False
    if quick:
        return support >= 3 and support >= 0.3 * total
    return 2 * support > total or (support >= 4 and support >= 0.4 * total)


def _best_programs(task: Task) -> list[tuple[float, Node]]:
    """The best whole program, then its rivals, each with how much more it costs."""
    found = plans(task, _candidates(task))
    if not found:
        return []
    best = found[0]
    whole = _whole(task, best)
    programs = {whole: 0.0}
    rivals = [(plan.cost - best.cost, plan) for plan in found[1:] if plan.right == best.right]
    for place, (test, program) in enumerate(best.branches):
        for extra, node in program.rivals:
            changed = (test, Program(node, 0, 0, (), program.right, 0))
            branches = (*best.branches[:place], changed, *best.branches[place + 1 :])
            rivals.append((extra, best._replace(branches=branches)))
    for extra, plan in sorted(rivals, key=lambda rival: rival[0])[: 0 if task.effort.quick else 6]:
        node = first(*(test.applied(program.node) for test, program in plan.branches))
        if task.right(node) & best.right == best.right:
            extra += _MIXED_RESULTS * (len(_looked_up(node)) > len(_looked_up(whole)) > 0)
            programs.setdefault(without_passing_through(task, node, best.right), extra)
    return [(extra, node) for node, extra in programs.items()]


def _looked_up(program: Node) -> set[str]:
    """What its reference tables give. Branches seldom differ in that, whatever they are given."""
    names = (node.name for node in walk(program) if isinstance(node, Lookup) and node.name)
    return {name.partition(" to ")[2].partition(",")[0] for name in names}


def _whole(task: Task, plan: Plan) -> Node:
    branches, left = [], plan.right
    by_word = any(isinstance(test.test, HasWord) for test, _ in plan.branches)
    for test, program in plan.branches:
        own = left & test.rows & program.right
        left &= ~own
        branch = test.applied(guarded(task, program.node, own))
        named = isinstance(test.test, HasWord) and test.holds
        branches.append(with_own_word(task, branch, own) if by_word and not named else branch)
    node = without_passing_through(task, first(*branches), plan.right)
    node = without_guesses(task, node, plan.right)
    return without_blanks(task, node, plan.right)


def _candidates(task: Task) -> list[Program]:
    """Programs from one seed after another, until every example has had its turn or is fitted."""
    programs: dict[Node, Program] = {}
    settled, seeds = 0, seeds_in_order(task)
    for turn in range(task.effort.seeds):
        seed = next((seed for seed in seeds if not settled >> seed & 1), None)
        if seed is None or task.batch.steps > task.effort.steps * 3:
            break
        seeds.remove(seed)
        stakes = [_SETTLED_STAKE if settled >> row & 1 else _STAKE for row in range(task.size)]
        found = _from_seed(task, seed, stakes)
        if any(settles(task, program) for program in found):
            return found
        if task.effort.quick:
            hopeful = any(p.right.bit_count() > 1 for p in (*found, *programs.values()))
            if not hopeful and (turn or task.batch.steps > task.effort.steps):
                break
        else:
            found += _from_seed(task, seed, [_STAKE] * task.size) if turn else []
            found += _for_seed_alone(task, seed)
            found += _cut_off(task, seed, stakes)
        for program in found:
            programs.setdefault(program.node, program)
        best = max(found, key=lambda program: program.right.bit_count(), default=None)
        if best and task.size > 5 and (best.right.bit_count() > 2 or task.size > task.effort.seeds):
            # A doubtful program may fit an unusual example by accident, so that one keeps its turn.
            doubtful = best.strain + best.doubt > 2 and not task.effort.quick
            settled |= best.right & ~(unlike(task, seed) if doubtful else 0)
    return list(programs.values())


def _from_seed(
    task: Task, seed: int, stakes: list[float], limit: int | None = None, copying: bool = False
) -> list[Program]:
    search, found = Search(task, seed, stakes, limit, copying), []
    for path in islice(search.paths(), 3 if task.effort.quick else 8):
        found.append(program := finished(task, seed, path, limit))
        # The more the unlabelled rows speak against the best program, the further we look.
        worst = program.cost + program.doubt + path.lost
        search.bound = min(search.bound, worst + _MARGIN, path.cost + path.lost + _WIDEST_MARGIN)
    constants_allowed = task.size > 1 and not task.effort.quick and not limit
    return [program for program in found if constants_allowed or reads_input(program.node)]


def _for_seed_alone(task: Task, seed: int) -> list[Program]:
    """Programs for a branch of its own. One that spells out letters would not be given one."""
    stakes = [0.0] * task.size
    found = _from_seed(task, seed, stakes)[:2]
    if any(spells_out_words(task, program) for program in found[:1]):
        found += _from_seed(task, seed, stakes, copying=True)[:1]
    return found


def _cut_off(task: Task, seed: int, stakes: list[float]) -> list[Program]:
    """Programs whose result is cut to a length, if many outputs stop at the same one."""
    lengths = [len(output) for output in task.outputs]
    if lengths.count(max(lengths)) < max(2, task.size / 4) or max(lengths) < 4:
        return []
    return _from_seed(task, seed, stakes, max(lengths))[:2]


def _why_not(examples: Sequence[Example], failed: Sequence[Example]) -> str:
    outputs: dict[Any, str] = {}
    for row, output in examples:
        if outputs.setdefault(row, output) != output:
            return (
                f"The examples contradict each other: {as_given(row)!r:.80} gives both "
                f"{outputs[row]!r:.80} and {output!r:.80}. Correct or remove one of them."
            )
    listed = first_few([(as_given(row), output) for row, output in failed])
    if len(failed) < len(examples):
        return (
            f"No rule fits enough of the {len(examples)} examples. The best leaves out "
            f"{len(failed)}, such as {listed}. Correct them, or add examples of each format."
        )
    return (
        f"No rule gets these outputs from their inputs: {listed}. Check the examples, add the "
        "column that the outputs depend on, or join to a table that holds them."
    )
