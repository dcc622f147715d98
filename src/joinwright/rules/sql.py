"""A rule as one SQL expression. Operators say what to compute; this file, how a dialect says it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from joinwright.errors import InvalidInput, UnsupportedRule
from joinwright.rules.operators.arithmetic import Constant
from joinwright.rules.operators.logic import Column, Literal
from joinwright.rules.operators.text import respell
from joinwright.rules.patterns import LOWER, UPPER, spelled_out
from joinwright.rules.tree import Node

DIALECTS = ("duckdb", "postgres", "spark")

_FUNCTIONS = {
    "text": ("CAST({0} AS VARCHAR)", "CAST({0} AS TEXT)", "CAST({0} AS STRING)"),
    "float": ("CAST({0} AS DOUBLE)", "CAST({0} AS FLOAT8)", "CAST({0} AS DOUBLE)"),
    # Spark's own floor gives a BIGINT, which a large number overflows.
    "floor": ("floor({0})",) * 2
    + ("transform(array({0}), x -> rint(x) - IF(rint(x) > x, 1, 0))[0]",),
    # Within a branch, Spark's NULLIF computes its argument twice, which doubles at each level.
    "filled": ("NULLIF({0}, '')",) * 2 + ("try_element_at(array_remove(array({0}), ''), 1)",),
    "trim": ("trim({0}, {1})", "btrim({0}, {1})", "btrim({0}, {1})"),
    "extract": (
        "regexp_extract({0}, {1}, {2})",
        "(regexp_match({0}, {1}))[{2}]",
        "regexp_extract({0}, {1}, {2})",
    ),
    "matches": (
        "regexp_extract_all({0}, {1})",
        "ARRAY(SELECT m[1] FROM regexp_matches({0}, {1}, 'g') AS m)",
        "regexp_extract_all({0}, {1}, 0)",
    ),
    "replace": (
        "regexp_replace({0}, {1}, {2}, 'g')",
        "regexp_replace({0}, {1}, {2}, 'g')",
        "regexp_replace({0}, {1}, {2})",
    ),
    "split": ("regexp_split_to_array({0}, {1})",) * 2 + ("split({0}, {1}, -1)",),
    "size": ("len({0})", "cardinality({0})", "array_size({0})"),
    "item": ("({0})[{1}]", "({0})[{1}]", "try_element_at({0}, {1})"),
    "range": ("{0}[{1}:{2}]", "{0}[{1}:{2}]", "slice({0}, {1}, ({2}) - ({1}) + 1)"),
    "join": (
        "list_aggregate({0}, 'string_agg', {1})",
        "array_to_string({0}, {1})",
        "array_join({0}, {1})",
    ),
    "map": (
        "list_transform({0}, lambda {1}: {2})",
        "ARRAY(SELECT {2} FROM unnest({0}) WITH ORDINALITY AS {1}({1}, {1}n) ORDER BY {1}n)",
        "transform({0}, {1} -> {2})",
    ),
    "map backwards": (
        "list_transform(list_reverse({0}), lambda {1}: {2})",
        "ARRAY(SELECT {2} FROM unnest({0}) WITH ORDINALITY AS {1}({1}, {1}n) ORDER BY {1}n DESC)",
        "transform(reverse({0}), {1} -> {2})",
    ),
    # OFFSET 0 stops PostgreSQL from pasting the value back into each of its uses.
    "let": (
        "list_transform([{0}], lambda {1}: {2})[1]",
        "(SELECT {2} FROM (SELECT {0} AS {1} OFFSET 0) AS {1})",
        "transform(array({0}), {1} -> {2})[0]",
    ),
    "struct": ("struct_pack({0})", "", "named_struct({0})"),
    "field": ("{0} := {1}", "", "'{0}', {1}"),
    "date": ("DATE '1970-01-01' + CAST({0} AS INT)",) * 2
    + ("date_add(DATE '1970-01-01', CAST({0} AS INT))",),
}
_SPARK_FIELDS = {"ISODOW": "DAYOFWEEK_ISO", "ISOYEAR": "YEAROFWEEK"}


def to_sql(program: Node, columns: Sequence[str], dialect: str) -> str:
    from sqlglot import exp

    dialect = {"postgresql": "postgres"}.get(dialect, dialect)
    if dialect not in DIALECTS:
        raise InvalidInput(f"Unknown SQL dialect {dialect!r}. Use one of: {', '.join(DIALECTS)}.")
    if dialect == "spark" and any("${" in column for column in columns):
        raise UnsupportedRule(
            "Spark takes ${ in a column's name for a variable. Rename the column."
        )
    prefix = "jw"
    while any(column.lower().startswith(prefix) for column in columns):
        prefix += "_"
    writer = SqlWriter(dialect, (f"{prefix}{number}" for number in count(1)))
    names = (exp.to_identifier(column, quoted=True).sql(dialect) for column in columns)
    sql = writer.whole(program, [f"NULLIF({writer.call('text', name)}, '')" for name in names])
    if "\0" in sql:
        raise UnsupportedRule("SQL cannot hold a NUL character. Use Rule.apply or Rule.to_polars.")
    return sql


class SqlWriter:
    """Call it on a node for that node's SQL. What is used twice is computed once, and named.

    Named values come in levels, each of which uses only the levels before it.
    """

    def __init__(self, dialect: str, names: Iterator[str], in_loop: bool = False) -> None:
        self._dialect = dialect
        self._names = names
        # Spark has no such subqueries in an expression, and DuckDB none inside a lambda.
        self._subqueries = dialect == "postgres" or (dialect == "duckdb" and not in_loop)
        self._columns: Sequence[str] = ()
        self._uses: Counter[Node] = Counter()
        self._shared: set[Node] | None = None
        self._bound: dict[Node, tuple[int, str]] = {}
        self._levels: list[tuple[str, dict[str, str]]] = []
        self._levels_used = 0

    def whole(self, program: Node, columns: Sequence[str]) -> str:
        self._columns = columns
        self(program)
        self._shared = {node for node, uses in self._uses.items() if uses > 1}
        sql = self(program)
        return self._in_subqueries(sql) if self._subqueries else self._in_lambdas(sql)

    def _in_subqueries(self, sql: str) -> str:
        fence, source = " OFFSET 0" * (self._dialect == "postgres"), ""
        for level, values in self._levels:
            named = ", ".join(f"{value} AS {name}" for name, value in values.items())
            source = f" FROM (SELECT {'*, ' * bool(source)}{named}{source}{fence}) AS {level}"
        return f"(SELECT {sql}{source})" if source else sql

    def _in_lambdas(self, sql: str) -> str:
        for level, values in reversed(self._levels):
            fields = ", ".join(self.call("field", name, value) for name, value in values.items())
            sql = self.call("let", self.call("struct", fields), level, sql)
        return sql

    def __call__(self, node: Node) -> str:
        if isinstance(node, Column):
            return self._columns[node.index]
        if isinstance(node, Literal | Constant):
            return node.sql(self)
        if self._shared is None:  # the first pass only counts
            self._uses[node] += 1
            return node.sql(self) if self._uses[node] == 1 else ""
        if node not in self._shared:
            return node.sql(self)
        if node not in self._bound:
            self._bind(node)
        depth, reference = self._bound[node]
        self._levels_used = max(self._levels_used, depth + 1)
        return reference

    def _bind(self, node: Node) -> None:
        outside, self._levels_used = self._levels_used, 0
        value, name = node.sql(self), self.fresh_name()
        depth, self._levels_used = self._levels_used, outside
        if depth == len(self._levels):
            self._levels.append((self.fresh_name(), {}))
        level, values = self._levels[depth]
        values[name] = value
        self._bound[node] = (depth, name if self._subqueries else f"{level}.{name}")

    def inside(self, body: Node, item: str) -> str:
        if self._shared is None:
            return ""
        return SqlWriter(self._dialect, self._names, in_loop=True).whole(body, [item])

    def fresh_name(self) -> str:
        return "" if self._shared is None else next(self._names)

    def let(self, value: str, use: Callable[[str], str]) -> str:
        name = self.fresh_name()
        return self.call("let", value, name, use(name))

    def call(self, function: str, *arguments: str) -> str:
        return _FUNCTIONS[function][DIALECTS.index(self._dialect)].format(*arguments)

    def text(self, text: str) -> str:
        from sqlglot import exp

        # With E'', PostgreSQL reads a backslash the same whatever its settings.
        if self._dialect == "postgres" and "\\" in text:
            return "E" + exp.Literal.string(text.replace("\\", "\\\\")).sql("postgres")
        literal = exp.Literal.string(text).sql(self._dialect)
        # Spark replaces ${name} by a setting or an environment variable, even within quotes.
        return literal.replace("${", r"$\u007b") if self._dialect == "spark" else literal

    def filled(self, text: str) -> str:
        """Null in place of an empty text."""
        return self.call("filled", text)

    def number(self, value: float) -> str:
        return self.call("float", f"'{float(value)!r}'")

    def pattern(self, pattern: str) -> str:
        if self._dialect == "spark":
            # Java tries a class's members one by one. This spares it that for ASCII.
            for letters, plain in ((UPPER, "A-Z"), (LOWER, "a-z")):
                pattern = pattern.replace(letters, rf"[{plain}[[^\x00-\x7f]&&{letters}]]")
        return self.text(spelled_out(pattern, r"\Z" if self._dialect == "postgres" else r"\z"))

    def replace(self, text: str, pattern: str, template: str) -> str:
        if self._dialect == "spark":
            template = respell(template, "${}", {"\\": "\\\\", "$": "\\$"})
        return self.call("replace", text, self.pattern(pattern), self.text(template))

    def item(self, array: str, index: int) -> str:
        if index < 0 and self._dialect == "postgres":
            return self.let(array, lambda name: f"{name}[cardinality({name}) - {-index - 1}]")
        return self.call("item", array, str(index + (index >= 0)))

    def calendar(self, field: str, days: str) -> str:
        field = _SPARK_FIELDS.get(field, field) if self._dialect == "spark" else field
        return f"EXTRACT({field} FROM {self.call('date', days)})"
