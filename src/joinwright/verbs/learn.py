"""Learn a rule from examples."""

from collections.abc import Iterable
from typing import Any

from joinwright.errors import warn
from joinwright.rules import Rule, learn_rule
from joinwright.rules.rows import first_few


def learn(
    examples: Iterable[Any],
    *,
    inputs: Any = None,
    day_first: bool | None = None,
    decimal: str | None = None,
) -> Rule:
    """A readable rule that turns each example's input into its output.

    An example is `(input, output)`; an input is a string, None, or a tuple of them for several
    columns. `inputs` are the unlabelled values, used to choose among rules that fit. `day_first`
    and `decimal` say how the inputs write dates and numbers, where the values do not show it.

    Examples that the others outvote are listed in `Rule.ignored`, with a warning. If the examples
    contradict each other or no rule fits most of them, `NoRuleFound` says why.

    >>> rule = learn([("Ada Lovelace", "a.lovelace"), ("Alan Turing", "a.turing")])
    >>> rule.apply(["Grace Hopper", "Euclid"])
    ['g.hopper', None]
    """
    rule = learn_rule(examples, inputs, day_first=day_first, decimal=decimal)
    if rule.ignored:
        listed = first_few(rule.ignored) + "; ..." * (len(rule.ignored) > 3)
        warn(
            f"The rule does not fit {len(rule.ignored)} of the {rule.example_count} examples, "
            f"which were set aside as mistakes: {listed}. "
            "If they are right, add more examples like them. Rule.ignored lists them all."
        )
    return rule
