"""Macros that read, round and write numbers."""

import math
import typing
from typing import Annotated

import polars as pl
from msgspec import Meta

from joinwright.rules.operators.arithmetic import (
    LARGEST,
    Between,
    Constant,
    Digits,
    Finite,
    Floor,
    Parse,
    Steps,
    minus,
    over,
    plain,
    plus,
    quotient,
    remainder,
    times,
)
from joinwright.rules.operators.logic import Concat, First, Literal, When, concat, first, optional
from joinwright.rules.operators.text import Extract, Has, Lookup, Pad, Replace, Slice, Upper
from joinwright.rules.patterns import LETTER, escape
from joinwright.rules.tree import Node, Number, Numeric, PolarsWriter, Text, quoted

Places = Annotated[int, Meta(ge=0, le=14)]
Base = Annotated[int, Meta(ge=2, le=16)]
Mark = typing.Literal[".", ",", "?"]
Rounding = typing.Literal["nearest", "down", "up", "even", "towards zero"]

# 1.005 is stored as a shade less, yet people expect it to round up. A few last bits settle that.
_NUDGE = 1 + 2**-50
_EITHER_WAY = "(?:^|[^0-9.,])[1-9][0-9]{0,2}[.,][0-9]{3}[.,]?(?:[^0-9.,]|\\z)"
_HEX = "0123456789ABCDEF"


def magnitude(number: Node) -> Node:
    return First((Between(number, 0), times(number, -1)))


def _whole(number: Node, rounding: Rounding) -> Node:
    """A number, not below zero, rounded to a whole one."""
    if rounding == "up":
        return times(Floor(over(number, -_NUDGE)), -1)
    if rounding in ("down", "towards zero"):
        return Floor(times(number, _NUDGE))
    nearest = Floor(plus(times(number, _NUDGE), 0.5))
    if rounding == "nearest":
        return nearest
    tie = Between(minus(nearest, number), 0.5 - 1e-9)
    return First((When(tie, minus(nearest, remainder(nearest, 2))), nearest))


def number_pattern(decimal: str) -> str:
    point, group = escape(decimal), "[,']" if decimal == "." else "[.' \u00a0\u202f]"
    whole = f"(?:[0-9]{{1,3}}(?:{group}[0-9]{{3}})+|[0-9]+)"
    return f"-?(?:{whole}(?:{point}[0-9]+)?|{point}[0-9]+)(?:[eE][-+]?[0-9]+)?"


class ReadNumber(Numeric, frozen=True):
    """The one number in a text. A text with several gives None, since any choice is a guess.

    With "?" for the decimal mark, either will do, and "1,234" and "1.234" give None.
    """

    source: Text
    decimal: Mark = "."

    def expand(self) -> Node:
        if self.decimal == "?":
            either = First((ReadNumber(self.source, "."), ReadNumber(self.source, ",")))
            return When(Has(self.source, _EITHER_WAY), either, holds=False)
        text: Node = Replace(self.source, "^\\(([^()]*)\\)\\z|^−", "-\\1")
        text = Replace(Replace(text, "^([0-9.,]+)-\\z", "-\\1"), "^- *[$€£¥] *", "-")
        text = Replace(text, f"^([^0-9]*{LETTER})[-.]", "\\1 ")  # as in "No.5" and "A-5"
        number = number_pattern(self.decimal)
        found = Extract(text, f"^(?:[^0-9]*[^0-9.,-])?({number})[^0-9]*\\z")
        digits: Node = Replace(found, f"[^-+0-9eE{self.decimal}]", "")
        return Parse(digits if self.decimal == "." else Replace(digits, ",", "."))

    def polars(self, of: PolarsWriter) -> pl.Expr:
        """Most columns hold bare numbers, and Polars skips a branch that no row takes."""
        fraction = r"(?:\.[0-9]{1,30})?" if self.decimal == "." else ""
        is_bare = of(self.source).str.contains(f"^-?[0-9]{{1,20}}{fraction}\\z").fill_null(True)
        bare = of(self.source).cast(pl.Float64, strict=False)
        return pl.when(is_bare).then(bare).otherwise(super().polars(of))

    def __str__(self) -> str:
        return f"number({self.source}{', decimal comma' * (self.decimal == ',')})"


class Round(Numeric, frozen=True):
    """The number rounded to a multiple of `step`, counted from `origin`."""

    source: Number
    step: Annotated[float, Meta(gt=0, le=1e15)]
    rounding: Rounding = "nearest"
    origin: Finite = 0

    def expand(self) -> Node:
        steps = over(minus(self.source, self.origin), self.step)
        mirrored: Rounding = {"down": "up", "up": "down"}.get(self.rounding, self.rounding)  # type: ignore[assignment]
        above = _whole(Between(steps, 0), self.rounding)
        below = times(_whole(times(steps, -1), mirrored), -1)
        return plus(times(First((above, below)), self.step), self.origin)

    def __str__(self) -> str:
        how = {"nearest": "", "even": "_half_even"}.get(self.rounding, f"_{self.rounding}")
        origin = f", from {self.amount(self.origin)}" if self.origin else ""
        return f"round{how.replace(' ', '_')}({self.source}, {self.amount(self.step)}{origin})"

    def amount(self, value: float) -> str:
        return plain(value)


class WriteNumber(Node, frozen=True):
    """A number with `least` to `most` decimals, and at most `significant` digits if that is set."""

    source: Number
    least: Places = 0
    most: Places = 0
    significant: Places = 0
    width: Annotated[int, Meta(ge=1, le=100)] = 1
    group: Annotated[str, Meta(pattern=r"^[^\\0-9]?$")] = ""
    decimal: Annotated[str, Meta(pattern=r"^[.,]$")] = "."

    def expand(self) -> Node:
        size = magnitude(self.source)
        scale = self._scale(size)
        units = Between(_whole(times(size, scale), "nearest"), 0, LARGEST)
        whole: Node = Digits(quotient(units, scale))
        if self.width > 1:
            whole = Pad(whole, self.width)
        for count in (4, 3, 2, 1) if self.group else ():
            whole = Replace(whole, f"([0-9])([0-9]{{{3 * count}}})\\z", f"\\1{self.group}\\2")
        sign = optional(When(Between(self.source, high=0), When(Between(units, 1), Literal("-"))))
        if not self.most:
            return concat(sign, whole)
        fraction: Node = Slice(Digits(plus(remainder(units, scale), scale)), 1)
        if self.least < self.most:
            fraction = Replace(fraction, "0+\\z", "")
            if self.least:
                fraction = Pad(First((fraction, Literal("0"))), self.least, "0", "right")
        return concat(sign, whole, optional(concat(self.decimal, fraction)))

    def _scale(self, size: Node) -> Node | float:
        if not self.significant:
            return 10.0**self.most
        edges = ((10.0 ** (self.significant - 1 - n), 10.0**n) for n in range(self.most))
        return Steps(size, ((0, 10.0**self.most), *edges))

    def __str__(self) -> str:
        picture = f"#{self.group}##" * bool(self.group) + "0" * self.width
        if self.most == 14 and self.significant:
            picture += (self.decimal + "0" * self.least) * (
                0 < self.least < 14 or self.decimal != "."
            )
            shown = f", {quoted(picture)}" * (picture != "0")
            digits = f", {self.significant} digits" * (self.significant != 13)
            return f"format({self.source}{shown}{digits})"
        if self.most:
            picture += self.decimal + "0" * self.least + "#" * (self.most - self.least)
        limit = f", at most {self.significant} digits" if self.significant else ""
        return f"format({self.source}, {quoted(picture)}{limit})"


class Scientific(Node, frozen=True):
    source: Number
    least: Places
    most: Places
    letter: typing.Literal["e", "E"] = "E"
    plus_sign: bool = False
    width: Annotated[int, Meta(ge=1, le=3)] = 1

    def expand(self) -> Node:
        # 9.96 written with one decimal has reached the next power of ten.
        size, reach = magnitude(self.source), 1 - 0.5 * 10.0 ** -(self.most + 1)
        powers = range(-20, 21)
        power = Steps(size, ((0, 0), *((reach * 10.0**n, n) for n in powers)))
        unit = Steps(size, ((0, 1), *((reach * 10.0**n, 10.0**n) for n in powers)))
        in_range = First((Between(size, 1e-20, 9e20), Between(size, 0, 1e-300)))
        mantissa = WriteNumber(When(in_range, over(self.source, unit)), self.least, self.most)
        sign = optional(When(Between(power, 0), Literal("+"))) if self.plus_sign else ""
        return concat(mantissa, self.letter, sign, WriteNumber(power, width=self.width))

    def __str__(self) -> str:
        decimals = "." * bool(self.most) + "0" * self.least + "#" * (self.most - self.least)
        picture = f"0{decimals}{self.letter}{'+' * self.plus_sign}{'0' * self.width}"
        return f"format({self.source}, {quoted(picture)})"


class Abbreviate(Node, frozen=True):
    """A number in the largest unit that it reaches: 12,300 is "12.3K"."""

    source: Number
    factor: Annotated[int, Meta(ge=2, le=1024)]
    units: tuple[str, ...]
    least: Places
    most: Places
    rounding: Rounding = "nearest"

    def expand(self) -> Node:
        size = magnitude(self.source)
        edges = [(self.factor**n if n else 0, n) for n in range(len(self.units))]
        scaled = over(self.source, Steps(size, tuple((e, self.factor**n) for e, n in edges)))
        if self.rounding != "nearest":
            scaled = Round(scaled, 10.0**-self.most, self.rounding)
        names = tuple((str(n), unit) for n, unit in enumerate(self.units))
        unit = optional(Lookup(Digits(Steps(size, tuple(edges))), names))
        return concat(WriteNumber(scaled, self.least, self.most), unit)

    def __str__(self) -> str:
        units = ", ".join(map(quoted, self.units))
        return f"abbreviate({self.source}, by {self.factor}, [{units}], {self.most} decimals)"


class Ordinal(Node, frozen=True):
    source: Number

    def expand(self) -> Node:
        digits = Digits(self.source)
        last = Extract(digits, "(?:^|[^1])([123])\\z")
        ending = First((Lookup(last, (("1", "st"), ("2", "nd"), ("3", "rd"))), Literal("th")))
        return Concat((digits, ending))

    def __str__(self) -> str:
        return f"ordinal({self.source})"


def _places(base: int) -> int:
    return int(math.log(LARGEST, base))


class ToBase(Node, frozen=True):
    source: Number
    base: Base

    def expand(self) -> Node:
        places, names = _places(self.base), tuple((str(n), _HEX[n]) for n in range(self.base))
        whole: Node = Between(self.source, 0, self.base**places)
        whole = When(Between(minus(whole, Floor(whole)), high=1e-9), Floor(whole))
        digits = (
            Digits(remainder(quotient(whole, self.base**place), self.base))
            for place in reversed(range(places))
        )
        written = (Lookup(digit, names) if self.base > 10 else digit for digit in digits)
        return Replace(Concat(tuple(written)), "^0+([0-9A-F])", "\\1")

    def __str__(self) -> str:
        return f"to_base({self.source}, {self.base})"


class FromBase(Numeric, frozen=True):
    source: Text
    base: Base

    def expand(self) -> Node:
        places, values = _places(self.base), tuple((_HEX[n], str(n)) for n in range(self.base))
        valid = f"^(?:0X|#)?([{_HEX[: self.base]}]{{1,{places}}})\\z"
        padded = Pad(Extract(Upper(self.source), valid), places)
        terms = [
            times(Parse(Lookup(Slice(padded, n, n + 1), values)), self.base ** (places - 1 - n))
            for n in range(places)
        ]
        while len(terms) > 1:  # pair by pair, which keeps the tree shallow
            terms = [*terms[2:], plus(terms[0], terms[1])]
        return terms[0]

    def __str__(self) -> str:
        return f"from_base({self.source}, {self.base})"


def _numerals(one: str, five: str, ten: str) -> tuple[str, ...]:
    low = [one * count for count in range(4)]
    return (*low[1:], one + five, *(five + ones for ones in low), one + ten)


_ROMAN = (("M", "MM", "MMM"), _numerals(*"CDM"), _numerals(*"XLC"), _numerals(*"IVX"))
ROMAN_NUMERAL = "^(M{0,3})(C[MD]|D?C{0,3})(X[CL]|L?X{0,3})(I[XV]|V?I{0,3})\\z"


class ToRoman(Node, frozen=True):
    source: Number

    def expand(self) -> Node:
        digits = Pad(Digits(Between(self.source, 1, 4000)), 4)
        parts = (
            optional(Lookup(Slice(digits, n, n + 1), tuple(zip("123456789", names, strict=False))))
            for n, names in enumerate(_ROMAN)
        )
        return When(digits, Concat(tuple(parts)))

    def __str__(self) -> str:
        return f"roman({self.source})"


class FromRoman(Numeric, frozen=True):
    source: Text

    def expand(self) -> Node:
        numeral = Upper(self.source)
        digits = (
            Lookup(Extract(numeral, ROMAN_NUMERAL, n), tuple(zip(names, "123456789", strict=False)))
            for n, names in enumerate(_ROMAN, 1)
        )
        return Between(Parse(Concat(tuple(first(digit, Literal("0")) for digit in digits))), 1)

    def __str__(self) -> str:
        return f"from_roman({self.source})"


class ReadScaled(Numeric, frozen=True):
    """A number with a unit of size: "1.5k" is 1,500, and with a factor of 1024, "2 KB" is 2,048."""

    source: Text
    factor: typing.Literal[1000, 1024]
    decimal: Mark = "."

    def expand(self) -> Node:
        powers = {"K": 1, "M": 2, "G": 3, "T": 4, "KB": 1, "MB": 2, "GB": 3, "TB": 4, "BYTES": 0}
        if self.factor == 1024:
            powers |= {"B": 0, "KIB": 1, "MIB": 2, "GIB": 3, "TIB": 4}
        else:
            powers |= {"B": 3, "BN": 3, "THOUSAND": 1, "MILLION": 2, "BILLION": 3, "TRILLION": 4}
        sizes = tuple((unit, str(self.factor**power)) for unit, power in powers.items())
        unit = Extract(Upper(self.source), "[0-9] *([A-Z]+)")
        size = First((Parse(Lookup(unit, sizes)), When(unit, Constant(1), holds=False)))
        return times(ReadNumber(self.source, self.decimal), size)

    def __str__(self) -> str:
        return f"number_with_unit({self.source}, by {self.factor})"


class Evaluate(Numeric, frozen=True):
    """A sum as people write it, of up to four numbers with + - * / and no brackets; or "1 1/2"."""

    source: Text

    def expand(self) -> Node:
        number = "[0-9]+(?:\\.[0-9]+)?"
        mixed = Replace(self.source, "^([0-9]+) +([0-9]+/[0-9]+)\\z", "\\1+\\2")
        text = Replace(mixed, " *([-+*/]) *", "\\1")
        steps = f"(?:([-+*/])({number}))?" * 3
        pattern = f"^(-?{number}){steps}\\z"
        total: Node = Constant(0)
        term: Node = Parse(Extract(text, pattern, 1))
        for group in (2, 4, 6):
            sign, operand = Extract(text, pattern, group), Parse(Extract(text, pattern, group + 1))
            total = First((When(Has(sign, "[-+]"), plus(total, term)), total))
            outcomes = (operand, times(operand, -1), times(term, operand), over(term, operand))
            chosen = (When(Has(sign, escape(s)), o) for s, o in zip("+-*/", outcomes, strict=True))
            term = When(term, First((*chosen, When(sign, term, holds=False))))
        return plus(total, term)

    def __str__(self) -> str:
        return f"calculate({self.source})"
