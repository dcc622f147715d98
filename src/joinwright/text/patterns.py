"""Reading whole values as numbers, dates and phone numbers, so that they compare by value."""

from typing import NamedTuple

import polars as pl

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name: str(number)
    for number, month in enumerate(_MONTHS.split(), 1)
    for name in (month, month[:3], "sept" if number == 9 else month)
}
_MONTH = "|".join(sorted(_MONTH_NUMBERS, key=lambda name: (-len(name), name)))
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.0+)?)? ?(?P<half>[ap]m)?"
_ORDINAL = r"(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_YEAR_FIRST = r"(?P<year>\d{4})[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)日?"
_DAY_AND_NAME = rf"(?P<day>\d\d?){_ORDINAL}(?: of)?[-/. ]*(?P<month>{_MONTH})[-/., ]*{_YEAR}"
_NAME_AND_DAY = rf"(?P<month>{_MONTH})[-/. ]*(?P<day>\d\d?){_ORDINAL}[-/., ]+{_YEAR}"
_EITHER_ORDER = rf"(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.]{_YEAR}"
_COMPACT = r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)"
_LIKE_A_DATE = rf"(?:{_MONTH}).*\d\d|\d[-/.年] ?\d\d?[-/.月] ?\d|^\d{{8}}\b"
_MOST_DAYS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_LAST_TWO_DIGIT_YEAR = 68  # as in POSIX: 68 is 2068, and 69 is 1969

_PHONE = r"^(?:\+|00 ?)?\(?\d[\d ().-]*\d\d$"
_NOT_A_PHONE = r"^\d{1,3}(?:\.\d{1,3}){3}$|^\d+\.\d+$"
# Calling codes are prefix-free: those of one and two digits are listed, and the rest have three.
_CALLING_CODE = r"[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3}"

_CURRENCIES = "$€£¥₹₩₽"

#: Two readings with equal keys still differ if both have a `qualifier`, a calling code or a
#: currency, and not the same one.
READINGS = {"text": pl.UInt32, "key": pl.String, "qualifier": pl.String, "share": pl.Float32}


class Readings(NamedTuple):
    """Each way to read a column's texts: a `key`, and the `share` of belief that it has.

    Day order and decimal mark are decided once for a column, by the conventions that its texts
    show. Where nothing decides, both readings are kept at half a share.
    """

    dates: pl.DataFrame
    numbers: pl.DataFrame
    phones: pl.DataFrame
    #: Whether some date, and whether some number, has two readings.
    undecided: tuple[bool, bool]

    def together(self, first_only: tuple[bool, ...]) -> pl.DataFrame:
        """All readings in one frame; of the dates and of the numbers, perhaps the first alone."""
        dates, numbers = (
            _one_reading(frame) if first else frame
            for frame, first in zip((self.dates, self.numbers), first_only, strict=True)
        )
        found = pl.concat([dates, numbers, self.phones], how="diagonal")
        return found.cast(pl.Schema(READINGS)).select(*READINGS)


def read(
    texts: pl.Series, day_first: bool | None, decimal: str | None, elsewhere: frozenset[str]
) -> Readings | None:
    """None if no text is short and has digits. `elsewhere` has the whole column's `clues`."""
    column, shown = _short_with_digits(texts), set(elsewhere)
    if column.is_empty():
        return None
    dates, numbers = _dates(column, day_first, shown), _numbers(column, decimal, shown)
    phones = _phones(column.join(dates, on="text", how="anti", maintain_order="left"))
    undecided = bool((dates["share"] < 1).any()), bool((numbers["share"] < 1).any())
    return Readings(dates, numbers, phones, undecided)


def clues(texts: pl.Series, day_first: bool | None, decimal: str | None) -> frozenset[str]:
    """The conventions without which some of these texts cannot be read."""
    column, shown = _short_with_digits(texts), set[str]()
    column = column.filter(column["written"].str.contains("[-/.,]"))
    if column.height:
        _dates(column, day_first, shown)
        _numbers(column, decimal, shown)
    return frozenset(shown)


def _short_with_digits(texts: pl.Series) -> pl.DataFrame:
    words = rf"{_MONTH}|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|st|nd|rd|th|of|t|[ap]m"
    fits = texts.str.contains(rf"^(?:[-+0-9 ().,/:'年月日{_CURRENCIES}]|{words}){{1,48}}$")
    frame = texts.to_frame("written").with_row_index("text").filter(fits)
    return frame.filter(frame["written"].str.contains("[0-9]")) if frame.height else frame


def _one_reading(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.unique("text", keep="first", maintain_order=True).with_columns(share=1.0)


def _weigh(readings: dict[str, pl.DataFrame], choice: bool | None, shown: set[str]) -> pl.DataFrame:
    """Choose between two conventions by the texts that only one of them can read."""
    (first, one), (second, other) = readings.items()
    if choice is None:
        for name, own, rival in ((first, one, other), (second, other, one)):
            if not own["text"].is_in(rival["text"].implode()).all():
                shown.add(name)
        choice = first in shown if (first in shown) != (second in shown) else None
    chosen = [one, other] if choice is None else [one if choice else other]
    distinct = pl.concat(chosen).unique(maintain_order=True)
    return distinct.with_columns(share=1 / pl.len().over("text"))


def _dates(column: pl.DataFrame, day_first: bool | None, shown: set[str]) -> pl.DataFrame:
    column = column.filter(pl.col("written").str.contains(_LIKE_A_DATE))
    if column.is_empty():
        return pl.DataFrame(schema={"text": pl.UInt32, "key": pl.String, "share": pl.Float64})
    either = _date_parts(column, _EITHER_ORDER)
    swapped = either.rename({"day": "month", "month": "day"})
    clear = [_YEAR_FIRST, _DAY_AND_NAME, _NAME_AND_DAY, _COMPACT]
    return pl.concat(
        [
            *(_date_keys(_date_parts(column, layout)).with_columns(share=1.0) for layout in clear),
            _weigh({"day": _date_keys(either), "month": _date_keys(swapped)}, day_first, shown),
        ]
    )


def _date_parts(column: pl.DataFrame, layout: str) -> pl.DataFrame:
    parts = pl.col("written").str.extract_groups(f"^{_WEEKDAY}{layout}(?:(?:t|,? ){_CLOCK})?$")
    return column.select("text", parts).unnest("written").drop_nulls("year")


def _date_keys(parts: pl.DataFrame) -> pl.DataFrame:
    year, day = pl.col("year").cast(pl.Int32), pl.col("day").cast(pl.Int32)
    month = pl.col("month").replace(_MONTH_NUMBERS).cast(pl.Int32)
    century = pl.when(year <= _LAST_TWO_DIGIT_YEAR).then(2000).otherwise(1900)
    year = pl.when(pl.col("year").str.len_bytes() == 2).then(year + century).otherwise(year)
    hour, minute, second = (
        pl.col(n).cast(pl.Int32).fill_null(0) for n in ("hour", "minute", "second")
    )
    afternoon = (pl.col("half") == "pm").cast(pl.Int32)
    hour = (hour % 12 + 12 * afternoon).fill_null(hour)
    days = month.replace_strict(dict(enumerate(_MOST_DAYS, 1)), default=0)
    key = pl.format("{}/{}/{} {}:{}:{}", year, month, day, hour, minute, second)
    return parts.filter(day.is_between(1, days)).select("text", key=key)


def _numbers(column: pl.DataFrame, decimal: str | None, shown: set[str]) -> pl.DataFrame:
    written = pl.col("written")
    # Accounts write a negative amount as (45.00) or 45.00-.
    column = column.with_columns(
        written.str.replace(rf" ?[{_CURRENCIES}] ?", "").str.replace(
            r"^\(([\d., ']+)\)$|^([\d., ']+)-$", "-$1$2"
        ),
        qualifier=written.str.extract(f"([{_CURRENCIES}])"),
    )
    if not column["written"].str.contains("[.,]").any():
        return _number_keys(column, ".", ",").with_columns(share=1.0)
    point, comma = _number_keys(column, ".", ","), _number_keys(column, ",", ".")
    return _weigh({".": point, ",": comma}, None if decimal is None else decimal == ".", shown)


def _number_keys(column: pl.DataFrame, decimal: str, grouping: str) -> pl.DataFrame:
    thousands = rf"[1-9]\d{{0,2}}(?:[{grouping} ']\d{{3}})+"
    lakhs = rf"[1-9]\d?(?:[{grouping}]\d\d)+[{grouping}]\d{{3}}"
    layout = rf"^[-+]?(?:(?:\d+|{thousands}|{lakhs})(?:[{decimal}]\d+)?|[{decimal}]\d+)$"
    key = (
        pl.col("written")
        .str.replace_all(rf"[+{grouping} ']", "")
        .str.replace(rf"[{decimal}](\d*?)0*$", ".$1")
        .str.strip_suffix(".")
        .str.replace(r"^(-?)0*", "$1")
    )
    return column.filter(pl.col("written").str.contains(layout)).select(
        "text", "qualifier", key=key
    )


def _phones(column: pl.DataFrame) -> pl.DataFrame:
    """A phone number's key is its national part, which is how a plain number would hold it."""
    written, digits = pl.col("written"), pl.col("digits")
    phones = (
        column.filter(written.str.contains(_PHONE), ~written.str.contains(_NOT_A_PHONE))
        .with_columns(digits=written.str.replace_all(r"\(0\)|\D", "").str.strip_chars_start("0"))
        .filter(digits.str.len_bytes().is_between(7, 15))
    )
    if phones.is_empty():
        return pl.DataFrame(schema={"qualifier": pl.String})
    abroad = written.str.contains(r"^\+|^00.*\D|^1[ .-]?\(?[2-9]\d\d\)?[ .-]+\d{3}[ .-]\d{4}$")
    whole = phones.filter(written.str.contains(r"\D")).select("text", key=digits)
    national = phones.filter(abroad, digits.str.len_bytes() > 8).select(
        "text",
        key=digits.str.replace(rf"^(?:{_CALLING_CODE})0*", ""),
        qualifier=digits.str.extract(f"^({_CALLING_CODE})"),
    )
    return pl.concat([whole, national], how="diagonal").with_columns(share=1.0)
