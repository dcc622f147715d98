"""Cells that stray from the way in which the rest of their column is written."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise

import numpy as np
import polars as pl

from joinwright.columns.claims import claims, quoted, stacked
from joinwright.columns.sheet import Column, each_of
from joinwright.columns.spelling import look_alike

_FEWEST_ROWS = 8
_SAMPLE = 2_000
_LONGEST = 60
_MOST_STRAYS = 0.1
_MOST_MISSING = 0.02

_NUMBER = r"[-+−]?(?:[0-9]+(?:[.,'   ][0-9]{2,3})*(?:[.,][0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_PLAIN_NUMBER = r"^[-+−]?(?:[0-9]+(?:\{0}[0-9]+)?|\{0}[0-9]+)(?:[eE][-+]?[0-9]+)?$"
_GROUPED_NUMBER = (
    r"^[-+−]?[0-9]{{1,3}}(?:[{1}'   ][0-9]{{2,3}})*[{1}'   ][0-9]{{3}}(?:\{0}[0-9]+)?$"
)
_EMAIL = r"^[^@\s,;]+@[^@\s,;.]+(?:\.[^@\s,;.]+)+$"
_PLACEHOLDER = r"(?i)^\s*(?:#?n/a|null|\?+|#(?:ref!|value!|div/0!|name\?)|(?-i:NaN|nan))\s*$"
_GARBLED = r"\x{FFFD}|[ÃÂ][\x{80}-\x{BF}]|â€"
_CODE_NAME = re.compile(r"zip|post.?code|postal|plz|phone", re.IGNORECASE)


@dataclass(frozen=True)
class Strays:
    """A mask over a column's distinct values. `repair` gives the right value for those it can."""

    mask: pl.Series
    reason: str
    confidence: float
    repair: Callable[[pl.Series], pl.Series] | None = None
    # Debris is wrong anywhere, while a group of rows may have a format of its own.
    method: str = "format"


@dataclass(frozen=True)
class Profile:
    """A column's distinct values, and a sample of its cells to judge it by."""

    name: str
    values: pl.Series
    sample: pl.Series

    def mostly(self, pattern: str, share: float = 1 - _MOST_STRAYS) -> bool:
        return _is_most(self.sample.str.contains(pattern), share)

    def without_conventions(self) -> "Profile":
        """The sample less words such as "pending", where they often stand in for a number."""
        sample = self.sample.to_frame("text")
        is_word = ~pl.col("text").str.contains("[0-9]")
        is_frequent = pl.len().over("text") >= max(4, 0.02 * sample.height)
        kept = sample.filter(~(is_word & is_frequent))["text"]
        usable = len(kept) >= max(_FEWEST_ROWS, sample.height / 2)
        return replace(self, sample=kept) if usable else self


def format_strays(column: Column) -> pl.DataFrame:
    """Each way to stray is a function in `_CHECKS`. It counts only where few cells do."""
    filled = len(column.filled)
    if not column.is_text or filled < _FEWEST_ROWS:
        return stacked(())
    sample = column.text(column.filled[:_SAMPLE])
    profile = Profile(column.name, column.values, sample)
    found = []
    checked = each_of(lambda check: list(check(profile)), _CHECKS, len(column.values))
    for strays in chain.from_iterable(checked):
        mask = np.append(strays.mask.to_numpy(), False)
        count = column.counts[mask[:-1]].sum()
        if 0 < count <= max(1, _MOST_STRAYS * filled):
            rows = np.flatnonzero(mask[column.codes])
            expected = strays.repair(column.text(rows)) if strays.repair else None
            confidence = strays.confidence * (1 - 1.5 * count / filled)
            found.append(claims(column, rows, expected, confidence, strays.reason, strays.method))
    return stacked(found)


def lone_gaps(column: Column) -> pl.DataFrame:
    """The empty cells of a column that has hardly any."""
    empty, rows = column.empty, len(column.codes)
    if len(empty) > _MOST_MISSING * rows:
        return stacked(())
    reason = f"empty, while {len(column.filled):,} of the {rows:,} rows have a value"
    return claims(column, empty, None, 0.55, reason, "gap")


def _is_most(flags: pl.Series, share: float) -> bool:
    return len(flags) - flags.sum() <= max(1, (1 - share) * len(flags))


def _debris(profile: Profile) -> Iterator[Strays]:
    values = profile.values
    padded = values != values.str.strip_chars()
    yield Strays(
        padded, "has spaces around it", 0.9, lambda texts: texts.str.strip_chars(), "debris"
    )
    yield Strays(values.str.contains(_PLACEHOLDER), "stands in for a missing value", 0.65)
    yield Strays(
        values.str.contains(_GARBLED), "was read in the wrong encoding", 0.9, None, "debris"
    )


def _letter_case(profile: Profile) -> Iterator[Strays]:
    values = profile.values
    if not profile.mostly(r"\p{L}") or profile.sample.n_unique() < _FEWEST_ROWS:
        return
    if profile.mostly(r"^\P{Lu}*$", 0.95):
        mask = values.str.contains(r"\p{Lu}")
        if profile.mostly(r"^\S*$"):
            yield Strays(mask, "the others are in lower case", 0.75, lambda t: t.str.to_lowercase())
    elif profile.mostly(r"^\P{Ll}*$", 0.95):
        mask = values.str.contains(r"\p{Ll}{3}|^\P{Lu}*\p{Ll}\P{Lu}*$")
        yield Strays(mask, "the others are in capitals", 0.75, lambda t: t.str.to_uppercase())
    elif profile.mostly(r"^(?:\p{Lu}\p{Ll}+(?:[ -]|, |$)){1,3}$", 0.85):
        # A short word in capitals is an acronym, and one in lower case may be a brand.
        mask = values.str.contains(r"^(?:\P{Ll}*\p{Lu}{6}\P{Ll}*|\p{Lu}{3,} \p{Lu}{4,})$")
        mask |= values.str.contains(r"^\p{Ll}+(?: \p{Ll}+)+$")
        yield Strays(mask, "the others start each word with a capital", 0.6)


def _words(profile: Profile) -> Iterator[Strays]:
    values = profile.values
    if profile.mostly(_EMAIL):
        yield Strays(~values.str.contains(_EMAIL), "the others are e-mail addresses", 0.9)
    elif profile.mostly(r"^\D*\p{L}\p{Ll}\D*$", 0.95) and profile.mostly(r"^\S+(?: \S+){0,3}$"):
        yield Strays(~values.str.contains(r"\p{L}"), "the others are words", 0.65)
        if profile.mostly(r"^\p{Lu}"):
            mask = values.str.contains(r"(?:^|\s)\p{L}+[0-9]\p{Ll}{2}|\p{Ll}[0-9]\p{Ll}")
            yield Strays(mask, "has a digit inside a word", 0.7)


def _numbers_and_codes(whole: Profile) -> Iterator[Strays]:
    profile = whole.without_conventions()
    conventions = whole.sample.filter(~whole.sample.is_in(profile.sample.implode())).unique()
    is_convention = profile.values.is_in(conventions.implode())
    is_numeric = profile.mostly(f"^{_NUMBER}$") and any(
        _is_most(_are_numbers(profile.sample, *marks), 1 - _MOST_STRAYS) for marks in (".,", ",.")
    )
    for strays in _numbers(profile) if is_numeric else _layout(profile):
        yield replace(strays, mask=strays.mask & ~is_convention)


def _are_numbers(texts: pl.Series, decimal: str, thousands: str) -> pl.Series:
    plain = texts.str.contains(_PLAIN_NUMBER.format(decimal))
    return plain | texts.str.contains(_GROUPED_NUMBER.format(decimal, thousands))


def _numbers(profile: Profile) -> Iterator[Strays]:
    values, sample = profile.values, profile.sample
    marks = max((".,", ",."), key=lambda marks: _are_numbers(sample, *marks).sum())
    is_number = _are_numbers(values, *marks)
    yield Strays(~is_number, f"the others are numbers, such as {_example(sample)}", 0.92)
    # Only a code has a length: an amount may be of any size.
    width = int(sample.str.len_chars().mode().min())  # type: ignore[arg-type]
    has_zeros = sample.str.contains("^0[0-9]").sum() > max(1, 0.02 * len(sample))
    is_code = has_zeros or width >= 10 or _CODE_NAME.search(profile.name)
    if is_code and profile.mostly(f"^[0-9]{{{width}}}$"):
        mask = is_number & (values.str.len_chars() != width)
        yield Strays(mask, f"the others have {width} digits", 0.85)


def _layout(profile: Profile) -> Iterator[Strays]:
    """Dates, phone numbers, codes and amounts with a unit: one layout, with one word at most."""
    values, sample = profile.values, profile.sample
    is_amount = profile.mostly(r"^[^0-9]*[0-9]+(?:[.,][0-9]+)*[^0-9]*$") and not profile.mostly(
        r"^[0-9]+(?:\.[0-9]+){2}"
    )

    def templates(texts: pl.Series) -> pl.Series:
        masked = texts.str.head(_LONGEST).str.replace_all(_NUMBER if is_amount else "[0-9]+", "9")
        return masked.str.strip_prefix("-") if is_amount else masked

    def layouts(texts: pl.Series) -> pl.Series:
        return (
            templates(texts).str.replace_all(r"\p{Lu}?\p{Ll}+", "a").str.replace_all(r"\p{Lu}", "A")
        )

    sampled = layouts(sample)
    layout = sampled.mode().sort()[0]
    is_rigid = "9" in layout or (set(layout) == {"A"} and sample.n_unique() >= 10)
    if not is_rigid or layout.count("a") > 1 or not _is_most(sampled == layout, 1 - _MOST_STRAYS):
        return
    usual = sample.filter(sampled == layout)
    reason = f"the others are written like {_example(usual)}"
    template = templates(usual).mode().sort()[0]

    def repair(texts: pl.Series) -> pl.Series:
        return pl.Series([_poured(text, groups, template) for text in texts], dtype=pl.String)

    is_uniform = _is_most(templates(usual) == template, 1 - _MOST_STRAYS)
    widths = usual.str.replace_all("[0-9]", "9")
    width = widths.mode().sort()[0]
    is_fixed = not is_amount and _is_most(widths == width, 1 - _MOST_STRAYS / 2)
    groups = [len(run) for run in re.findall("9+", width)] if is_fixed and is_uniform else []

    is_usual = layouts(values) == layout
    yield Strays(~is_usual, reason, 0.85, repair)
    # Without leading zeros, the first days of a month are shorter by right.
    if is_fixed and usual.str.contains(r"(?:^|[^0-9])0[0-9]").any() and len(usual) >= 20:
        lengths = values.str.len_chars()
        yield Strays(is_usual & (lengths != len(width)), reason, 0.75)
    if is_uniform and is_amount and len(template) > 6:
        theirs = templates(values)
        near = look_alike(theirs, pl.repeat(template, len(theirs), eager=True))
        is_inflected = theirs.str.strip_chars_end("s") == template.rstrip("s")
        yield Strays(is_usual & pl.Series(near) & ~is_inflected, reason, 0.85)


def _poured(text: str, groups: list[int], template: str) -> str | None:
    """The text's digits in the usual layout, if only the marks between them differ."""
    if not groups or re.search(r"[^\W\d]", text + template):
        return None
    runs = re.findall("[0-9]+", text)
    digits = "".join(runs)
    # 03.04.2021 may have its day and month in another order than the column's.
    same_groups = list(map(len, runs)) == groups and groups[0] > 2
    is_bare = text == digits and len(digits) == sum(groups) > 8
    if not (same_groups or is_bare):
        return None
    pieces = (digits[start:end] for start, end in pairwise(accumulate(groups, initial=0)))
    return re.sub("9", lambda _: next(pieces), template)


def _dates(profile: Profile) -> Iterator[Strays]:
    """Only the year-first layout, in which the day and the month cannot be confused."""
    pattern = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}(?:$|[ T])"
    if profile.mostly(pattern):
        values = profile.values
        days = values.str.head(10).str.to_date("%Y-%m-%d", strict=False)
        yield Strays(values.str.contains(pattern) & days.is_null(), "there is no such date", 0.95)


def _example(sample: pl.Series) -> str:
    return quoted(sample.sort().gather([len(sample) // 2]))[0]


_CHECKS = (_debris, _letter_case, _words, _numbers_and_codes, _dates)
