"""Rewrite a column the way a few examples show."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Real
from typing import Any

import polars as pl

from joinwright import progress
from joinwright.errors import InvalidInput, NoRuleFound, warn
from joinwright.recipe.outputs import corrected
from joinwright.rules import Rule
from joinwright.rules.rows import read_examples, to_frame
from joinwright.tables.frames import frame_like
from joinwright.tables.parts import Parts, sampled
from joinwright.threads import threaded
from joinwright.transformer import (
    Example,
    Predictor,
    Reliability,
    load_predictor,
    predict,
    reliability,
)
from joinwright.transformer.checkpoints import Model
from joinwright.transformer.decomposer import resembles, usable_examples
from joinwright.transformer.framework import check_options
from joinwright.transformer.serializer import MAX_BYTES, one_text
from joinwright.verbs.learn import learn
from joinwright.verbs.replay import replaying

_ANSWERS = pl.Schema({"output": pl.String, "confidence": pl.Float64, "method": pl.String})
_MIN_CONFIDENCE, _CONTEXT_SIZE, _TRIALS = 0.7, 2, 5
# The transformer is thousands of times slower than a rule, so unasked it takes on only so much.
_MOST_UNASKED = 2_000


@dataclass(frozen=True)
class _Task:
    inputs: Parts
    examples: list[tuple[tuple[str | None, ...], str]]
    voting: dict[str, int]

    @cached_property
    def pairs(self) -> list[Example]:
        """The examples as a model reads them."""
        return [(text, output) for row, output in self.examples if (text := one_text(row))]


@threaded
@replaying()
def transform(
    values: Any,
    examples: Iterable[Any] | None = None,
    *,
    model: Model = "auto",
    min_confidence: float = _MIN_CONFIDENCE,
    best_guess: bool = False,
    day_first: bool | None = None,
    decimal: str | None = None,
    context_size: int = _CONTEXT_SIZE,
    trials: int = _TRIALS,
    recipe: Any = None,
    threads: int | None = None,
) -> Any:
    """One row per value, in order: `value` as text, `output`, `confidence` and `method`.

    An example is `(input, output)`. For several columns, inputs and values are tuples, or `values`
    is a table. `output` is null where `confidence` is below `min_confidence`, unless `best_guess`
    is set; all three are null where there is not even a guess.

    `model` is "rules"; "transformer"; a folder that `joinwright train` wrote; an `LLM`; any
    `Predictor`; or "auto", which learns a rule and asks the transformer about values that no rule
    covers, if it gets held-out examples right. `NoRuleFound` says when neither will do. `day_first`
    and `decimal` are for rules. A model votes over `trials` contexts of `context_size` examples.
    `recipe` is a `Recipe` or its path, whose rule and examples stand in for `examples`.

    >>> examples = [("Ada Lovelace", "a.lovelace"), ("Alan Turing", "a.turing")]
    >>> transform(["Grace Hopper", None], examples).select("output", "method").rows()
    [('g.hopper', 'rule'), (None, None)]
    """
    rewriter = prepare(
        values,
        examples,
        model=model,
        min_confidence=min_confidence,
        best_guess=best_guess,
        day_first=day_first,
        decimal=decimal,
        context_size=context_size,
        trials=trials,
        recipe=recipe,
    )
    inputs = rewriter.inputs.whole()
    value = inputs.select(pl.first() if inputs.width == 1 else pl.concat_list(pl.all())).to_series()
    result = rewriter.answers(inputs).insert_column(0, value.alias("value"))
    return frame_like(result, values, keep_index=True)


@dataclass(frozen=True)
class Rewriter:
    """All that is decided once for a column. A row's answer then depends on that row alone."""

    inputs: Parts
    rule: Rule | None
    #: Distinct inputs, beside a model's answers.
    predicted: pl.DataFrame | None
    recipe: Any
    min_confidence: float

    def answers(self, texts: pl.DataFrame) -> pl.DataFrame:
        """`output`, `confidence` and `method` for each row of some part of the inputs."""
        inputs = to_frame(texts, None)
        found = _by_rule(inputs, self.rule) if self.rule else _ANSWERS.to_frame().clear(len(inputs))
        if self.predicted is not None:
            predicted = inputs.join(
                self.predicted, inputs.columns, "left", nulls_equal=True, maintain_order="left"
            )
            found = found.update(predicted[_ANSWERS.names()])
        if self.recipe:
            found = corrected(self.recipe, inputs, found)
        sure = pl.col("confidence") >= self.min_confidence
        return found.with_columns(pl.when(sure).then("output"))


def prepare(
    values: Any,
    examples: Iterable[Any] | None = None,
    *,
    model: Model = "auto",
    min_confidence: float = _MIN_CONFIDENCE,
    best_guess: bool = False,
    day_first: bool | None = None,
    decimal: str | None = None,
    context_size: int = _CONTEXT_SIZE,
    trials: int = _TRIALS,
    recipe: Any = None,
) -> Rewriter:
    """The first half of `transform`. The values may also be `Parts` of text."""
    if not isinstance(min_confidence, Real) or not 0 <= min_confidence <= 1:
        raise InvalidInput(f"min_confidence must be from 0 to 1, not {min_confidence!r}.")
    check_options(context_size, trials)
    kept = recipe.rule if recipe and not recipe.backwards and model in ("auto", "rules") else None
    labelled = [] if kept and examples is None else read_examples(examples)
    as_inputs = partial(to_frame, width=kept.columns if kept else len(labelled[0][0]))
    inputs = values.map(as_inputs) if isinstance(values, Parts) else Parts.of(as_inputs(values))
    task = _Task(inputs, labelled, {"context_size": context_size, "trials": trials})
    rule = predicted = None
    if model not in ("auto", "rules"):
        predicted = _by_model(task, load_predictor(model))
    else:
        try:
            rule = kept or learn(
                labelled, inputs=sampled(inputs), day_first=day_first, decimal=decimal
            )
        except NoRuleFound:
            if model == "rules" or (predicted := _where_uncovered(task, None, best_guess)) is None:
                raise
        else:
            _describe(rule)
            if recipe and not recipe.rule:
                recipe.rule, recipe.backwards = rule, False
            if model == "auto" and labelled and (rule.support < rule.example_count or best_guess):
                predicted = _where_uncovered(task, rule, best_guess)
    return Rewriter(inputs, rule, predicted, recipe, 0 if best_guess else min_confidence)


def _describe(rule: Rule) -> None:
    progress.note(f"Rule: {rule}")
    if rule.questions:
        listed = "; ".join(f"{value!r:.80}" for value in rule.questions[:3])
        progress.note(f"To make it surer, add examples for: {listed}")


def _by_rule(inputs: pl.DataFrame, rule: Rule) -> pl.DataFrame:
    method = pl.when(pl.col("output").is_not_null()).then(pl.lit("rule"))
    return rule.answers(inputs).with_columns(method=method)


def _by_model(task: _Task, predictor: Predictor) -> pl.DataFrame:
    examples, limit = task.pairs, predictor.max_bytes
    if not usable_examples(examples, limit):
        raise InvalidInput(
            f"The model reads examples whose input is not blank, and whose input and output have "
            f"at most {limit} bytes each. There are none: give shorter ones, or use model='rules'."
        )
    if too_long := sum(part.select(_bytes().gt(limit).sum()).item() for part in task.inputs):
        warn(f"{too_long:,} of the values are over the model's {limit} bytes, and get no answer.")
    distinct = task.inputs.map(lambda part: part.filter(_bytes() <= limit)).distinct()
    record = _record(task, predictor)
    texts = [one_text(row) for row in distinct.iter_rows()]
    found = predict(texts, examples, predictor, **task.voting)
    method = getattr(predictor, "method", "transformer")
    rows = [(p.output, record.confidence(p), method) if p else (None,) * 3 for p in found]
    return distinct.hstack(pl.DataFrame(rows, _ANSWERS, orient="row"))


def _bytes() -> pl.Expr:
    """The length of a row's `one_text`; null where that is None."""
    is_filled = pl.any_horizontal(pl.all().str.strip_chars() != "")
    return pl.when(is_filled).then(
        pl.concat_str(pl.all().fill_null(""), separator=" | ").str.len_bytes()
    )


def _where_uncovered(task: _Task, rule: Rule | None, best_guess: bool) -> pl.DataFrame | None:
    """The transformer's answers for values that no rule covers; None if it is not to be asked."""

    def uncovered(part: pl.DataFrame) -> pl.DataFrame:
        part = part.filter(rule.apply(part).is_null()) if rule else part
        return part.filter(_bytes() <= MAX_BYTES)

    distinct = task.inputs.map(uncovered).distinct(most=_MOST_UNASKED)
    if distinct.height > _MOST_UNASKED:
        progress.note(
            f"More than {_MOST_UNASKED:,} distinct values have no rule. The transformer tries so "
            "many only if it is chosen as the model."
        )
        return None
    texts = [one_text(row) for row in distinct.iter_rows()]
    readable = sorted(set(filter(None, texts)))
    vouched = _vouched_for(readable, task, rule)
    asked = readable if best_guess else sorted(vouched)
    if not asked:
        return None
    predictor = load_predictor()
    record = _record(task, predictor)
    if not (record.similarity >= 0.5 if best_guess else record.rows >= 3 and record.exact >= 0.7):
        return None
    found = {
        text: (p.output, record.confidence(p) * (1 if text in vouched else 0.5), "transformer")
        for text, p in zip(asked, predict(asked, task.pairs, predictor, **task.voting), strict=True)
        if p
    }
    answers = [found.get(text or "", (None,) * 3) for text in texts]
    return distinct.hstack(pl.DataFrame(answers, _ANSWERS, orient="row"))


def _vouched_for(values: list[str], task: _Task, rule: Rule | None) -> set[str]:
    """The values that look like examples which no rule explains, and unlike those that one does.

    A rule has its reasons for declining a value of its own format, such as the 31st of February.
    And held-out examples say nothing about a format that none of them has.
    """
    usable = usable_examples(task.pairs, MAX_BYTES)
    explained = set()
    if rule:
        outputs = rule.apply([row for row, _ in task.examples])
        explained = {(one_text(row), o) for (row, _), o in zip(task.examples, outputs, strict=True)}
    fitted, unfitted = (
        [pair[0] for pair in usable if (pair in explained) == w] for w in (True, False)
    )
    likeness = zip(values, resembles(values, unfitted), resembles(values, fitted), strict=True)
    return {
        value for value, like_unfitted, like_fitted in likeness if like_unfitted and not like_fitted
    }


def _record(task: _Task, predictor: Predictor) -> Reliability:
    record = reliability(task.pairs, predictor, **task.voting)
    if record.rows:
        right = round(record.exact * record.rows)
        progress.note(f"The model got {right} of {record.rows} held-out examples right.")
    return record
