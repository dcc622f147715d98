"""Teaching one column: each typed output is an example, and the rule is learned again."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl

from joinwright.errors import InvalidInput, NoRuleFound, UnsupportedRule
from joinwright.matching.options import MIN_CONFIDENCE
from joinwright.recipe import Recipe
from joinwright.recipe.outputs import METHOD, corrected
from joinwright.recipe.verdicts import UNDECIDED, Entry
from joinwright.review.requests import Json, Language, Lesson, Window
from joinwright.review.store import Conflict, Store
from joinwright.rules import Rule, learn_rule
from joinwright.rules.rows import as_given, to_frame

_PAGE, _QUESTIONS = 100, 20
_ANSWERS = pl.Schema({"output": pl.String, "confidence": pl.Float64, "method": pl.String})


class Classroom:
    page = "teach.html"

    def __init__(
        self, table: pl.DataFrame, names: list[str], into: str, store: Store, title: str
    ) -> None:
        self.table, self.names, self.into, self.store = table, names, into, store
        self.titles = (title,)
        self._inputs = to_frame(pl.DataFrame([table[name] for name in names]), len(names))
        self._lock = threading.Lock()
        self._answer()

    @property
    def actions(self) -> list[Callable[[Any], Json]]:
        return [self.view, self.teach, self.code]

    def view(self, request: Window) -> Json:
        with self._current():
            return self._view(request)

    def teach(self, request: Lesson) -> Json:
        if request.row >= self._inputs.height:
            raise InvalidInput("There is no such row. Reload the page.")
        cells = self._inputs.row(request.row)
        entry = Entry.of_texts(cells, {}, "row")
        with self.store.locked(), self._current():
            if self._typed(request.row) != request.seen:
                raise Conflict("That row was taught elsewhere meanwhile. Look again.")
            recipe = self.store.recipe.copy()
            examples = [pair for pair in recipe.examples if pair[0] != as_given(cells)]
            recipe.record(entry, UNDECIDED)
            if request.output.strip():
                examples.append((as_given(cells), request.output))
                # An example only teaches, and the cell must hold what was typed in any case.
                recipe.confirm(entry.key, request.output)
            recipe.teach(examples)
            self.store.save(recipe)
            self._answer()
            if self._rule and not recipe.rule:
                recipe = recipe.copy()
                recipe.rule = self._rule
                self.store.save(recipe)
            return self._view(request.window)

    def code(self, request: Language) -> Json:
        with self._current():
            rule = self._rule
        if rule is None:
            raise InvalidInput("There is no rule yet. Type the output for a row.")
        if request.name != "python":
            return {"code": rule.to_sql(*self.names, dialect=request.name)}
        return {"code": _as_python(rule, self.names, self.into)}

    def result(self) -> tuple[pl.DataFrame, pl.Series]:
        with self._current():
            outputs = self._answers.select(pl.when("sure").then("output")).to_series()
        return self.table.with_columns(outputs.alias(self.into)), outputs.is_null()

    @contextmanager
    def _current(self) -> Iterator[None]:
        with self._lock:
            if self.store.refresh():
                self._answer()
            yield

    def _answer(self) -> None:
        recipe, inputs = self.store.recipe, self._inputs
        self._rule, self._trouble = _rule_of(recipe, inputs)
        answers = pl.DataFrame(schema=_ANSWERS).clear(inputs.height)
        if self._rule:
            answers = answers.with_columns(self._rule.answers(inputs))
        by_rule = answers["output"]
        threshold = recipe.options.get("min_confidence", MIN_CONFIDENCE)
        blank = pl.all_horizontal(pl.all().str.strip_chars().fill_null("") == "")
        self._answers = corrected(recipe, inputs, answers).select(
            "output",
            "confidence",
            row=pl.int_range(pl.len()),
            by_rule=by_rule,
            blank=inputs.select(blank).to_series(),
            taught=pl.col("method").eq_missing(METHOD),
            sure=(pl.col("confidence") >= threshold).fill_null(False),
        )
        self._questions = self._least_sure()

    def _least_sure(self) -> list[int]:
        """One row of each kind on which rules disagree, and of each confidence, lowest first."""
        open_rows = self._answers.filter(~pl.col("taught"), ~pl.col("blank"))
        telling = pl.col("confidence").is_first_distinct()
        if self._rule and self._rule.questions:
            asked = to_frame(self._rule.questions, self._inputs.width)
            rows = self._inputs.with_row_index().join(
                asked, on=asked.columns, nulls_equal=True, maintain_order="left"
            )
            telling |= pl.col("row").is_in(
                rows.unique(asked.columns, keep="first")["index"].to_list()
            )
        return open_rows.filter(telling).sort("confidence", "row")["row"][:_QUESTIONS].to_list()

    def _typed(self, row: int) -> str | None:
        return self._answers["output"][row] if self._answers["taught"][row] else None

    def _row(self, row: int) -> Json:
        answer = self._answers.row(row, named=True)
        return answer | {"inputs": self._inputs.row(row), "seen": self._typed(row)}

    def _view(self, window: Window) -> Json:
        shown = {
            "all": self._answers,
            "unsure": self._answers.filter(~pl.col("sure"), ~pl.col("blank")),
            "taught": self._answers.filter("taught"),
        }
        rows = shown[window.show]["row"]
        start = min(window.start, max(len(rows) - 1, 0) // _PAGE * _PAGE)
        return {
            "titles": self.titles,
            "recipe": self.store.path.name,
            "names": self.names,
            "into": self.into,
            "rule": self._rule and str(self._rule),
            "trouble": self._trouble,
            "sizes": {name: len(part) for name, part in shown.items()},
            "filled": self._answers["sure"].sum(),
            "window": Window(window.show, start),
            "pageSize": _PAGE,
            "rows": [self._row(row) for row in rows.slice(start, _PAGE)],
            "questions": [self._row(row) for row in self._questions],
        }


def _rule_of(recipe: Recipe, inputs: pl.DataFrame) -> tuple[Rule | None, str | None]:
    """The recipe's rule, or one from its examples; or else why there is none."""
    if recipe.rule and not recipe.backwards:
        return recipe.rule, None
    if not recipe.examples:
        return None, None
    day_first, decimal = recipe.options.get("day_first"), recipe.options.get("decimal")
    try:
        return learn_rule(recipe.examples, inputs, day_first=day_first, decimal=decimal), None
    except NoRuleFound as error:
        return None, str(error)


def _as_python(rule: Rule, names: list[str], into: str) -> str:
    """Every text from the table goes in through `repr`, or into a comment line by line."""
    comment = "".join(f"# {line}\n" for line in str(rule).replace("\0", " ").splitlines())
    try:
        rule.to_polars(*names)
        column = f"rule.to_polars({', '.join(map(repr, names))})"
    except UnsupportedRule:
        column = f"rule.apply(table.select({names!r}))"
    return (
        f"import joinwright as jw\n\n{comment}rule = jw.Rule.from_json({rule.to_json()!r})\n"
        f"table = table.with_columns({column}.alias({into!r}))\n"
    )
