"""Cutting texts into tokens: words, numbers, signs and ideographs."""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from joinwright.text.kernels import Array, hash_of, kernel, offsets

# Kinds of token. The lexicon gives some words the last four.
WORD, NUMBER, CODE, SIGN, SYMBOL, IDEOGRAPH, FILLER, GENERIC, QUALIFIER, GIVEN_NAME = range(10)
KINDS = 10

# Flags on a token.
CAPITAL = 1  # starts with a capital
UPPER = 2  # has no small letter
BRACKETED = 4
TRAILING = 8  # follows a comma, a colon or a spaced dash
GLUED = 16  # touches the token before it
MAILBOX = 32  # stands before the @ of an e-mail address
SLASHED = 64  # is tied to the token before it by a slash
HYPHENED = 128  # or by a hyphen

_SPACE, _SMALL, _LARGE, _DIGIT, _IDEOGRAPH, _SYMBOL, _SILENT, _PUNCTUATION = range(8)
_POINT, _COMMA, _MINUS, _PLUS, _SHARP, _ZERO, _COLON, _SEMICOLON = map(ord, ".,-+#0:;")
_AT, _SLASH = map(ord, "@/")
_OPENERS, _CLOSERS = tuple(map(ord, "([{")), tuple(map(ord, ")]}"))
_ORDINAL_ENDINGS = tuple(ord(a) * 256 + ord(b) for a, b in ("st", "nd", "rd", "th"))
_LONGEST_CODE = 4


class Tokens(NamedTuple):
    """Text `t` holds the tokens `first[t]:first[t + 1]`.

    Token `k` is spelled `chars[start[k]:start[k + 1]]`, in small letters. A number's `hash`
    ignores its leading zeros.
    """

    chars: Array
    start: Array
    first: Array
    hash: Array
    kind: Array
    flags: Array

    @classmethod
    def room_for(cls, chars: int, tokens: int, texts: int) -> "Tokens":
        out = cls(
            chars=np.empty(chars, np.uint32),
            start=np.empty(tokens + 1, np.int64),
            first=np.zeros(texts + 1, np.int64),
            hash=np.empty(tokens, np.uint64),
            kind=np.empty(tokens, np.uint8),
            flags=np.empty(tokens, np.uint8),
        )
        out.start[0] = 0
        return out


def tokenise(texts: pl.Series) -> Tokens:
    """Cut texts that `plain` has cleaned."""
    # Spaces around each text let the kernel look a few characters past either end.
    bounds = offsets(texts.str.len_chars().to_numpy() + 4) + 4
    joined = f"    {texts.str.join('    ').item()}    "
    points = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
    folded, classes = _describe(points)
    out = Tokens.room_for(len(points), len(points), len(texts))
    count = _cut(folded, classes, bounds, out)
    return Tokens(
        out.chars[: out.start[count]],
        out.start[: count + 1],
        out.first,
        out.hash[:count],
        out.kind[:count],
        out.flags[:count],
    )


def _describe(points: Array) -> tuple[Array, Array]:
    """Each character's folded form and class."""
    present = [*range(128), *np.unique(points[points > 127]).tolist()]
    table = np.zeros((present[-1] + 1, 2), np.uint32)
    table[present] = [_character(point) for point in present]
    folded, classes = np.empty_like(points), np.empty(len(points), np.uint8)
    _translate(points, table, folded, classes)
    return folded, classes


@kernel
def _translate(points: Array, table: Array, folded: Array, classes: Array) -> None:
    for at, point in enumerate(points):
        folded[at], classes[at] = table[point, 0], table[point, 1]


@cache
def _character(point: int) -> tuple[int, int]:
    char = chr(point)
    category = unicodedata.category(char)
    if category == "Nd":
        return _ZERO + unicodedata.digit(char), _DIGIT
    if category[0] in "LM" or category in ("Nl", "No"):
        if unicodedata.name(char, "").startswith(("CJK", "HANGUL SYLLABLE", "IDEOGRAPHIC")):
            return point, _IDEOGRAPH
        return ord(char.lower()[0]), _LARGE if char.isupper() else _SMALL
    if char == "'":
        return point, _SILENT
    if char in "&%" or (category in ("Sc", "Sm", "So", "Cn", "Co") and char not in "+|~=°"):
        return point, _SYMBOL
    return point, _SPACE if char == " " else _PUNCTUATION


@kernel
def _is_letter(kind: int) -> bool:
    return _SMALL <= kind <= _LARGE


@kernel
def _run_end(classes: Array, at: int) -> int:
    while classes[at] == _DIGIT:
        at += 1
    return at


@kernel
def _number_end(points: Array, classes: Array, at: int) -> int:
    """A number takes in a decimal part, but not the dots of a phone number or a version."""
    end = _run_end(classes, at)
    dotted_before = points[at - 1] == _POINT and classes[at - 2] == _DIGIT
    if points[end] == _POINT and classes[end + 1] == _DIGIT and not dotted_before:
        further = _run_end(classes, end + 1)
        if points[further] != _POINT or classes[further + 1] != _DIGIT:
            return further
    return end


@kernel
def _word_end(points: Array, classes: Array, at: int) -> int:
    """A word runs through apostrophes, and through the dots of `U.S.A.`."""
    end = at + 1
    while (
        points[end] == _POINT and _is_letter(classes[end + 1]) and not _is_letter(classes[end + 2])
    ):
        end += 2
    while _is_letter(classes[end]) or (classes[end] == _SILENT and _is_letter(classes[end + 1])):
        end += 1
    return end


@kernel
def _is_sign(points: Array, classes: Array, at: int) -> bool:
    """Whether punctuation carries meaning here, as in `-5`, `O+`, `A-` and `C#`."""
    point, before, after = points[at], classes[at - 1], classes[at + 1]
    follows_token = _SMALL <= before <= _DIGIT
    ends_token = not _SMALL <= after <= _DIGIT
    if point == _MINUS:
        opens = before == _SPACE or points[at - 1] in _OPENERS
        if opens and (after == _DIGIT or (after == _SYMBOL and classes[at + 2] == _DIGIT)):
            return True
        short = classes[at - 2] == _SPACE or classes[at - 3] == _SPACE
        last = after == _SPACE and classes[at + 2] == _SPACE
        return ends_token and ((follows_token and short) or last)
    if point == _PLUS:
        spaced_and = before == after == _SPACE and classes[at + 2] != _SPACE
        return (ends_token and not spaced_and) or points[at - 1] == _PLUS
    return point == _SHARP and follows_token and ends_token


@kernel
def _number_hash(chars: Array, start: int, stop: int) -> np.uint64:
    end = stop
    while chars[end - 1] == _ZERO and end - 1 > start:
        end -= 1
    stop = end - 1 if chars[end - 1] == _POINT else stop
    while chars[start] == _ZERO and start + 1 < stop and chars[start + 1] != _POINT:
        start += 1
    return hash_of(chars, start, stop)


@kernel
def _cut(points: Array, classes: Array, bounds: Array, out: Tokens) -> int:
    count = size = 0
    for text in range(len(bounds) - 1):
        at, depth, trailing, last_end = bounds[text], 0, 0, -1
        since_space = count
        while at < bounds[text + 1] - 4:
            kind, end, point = classes[at], at + 1, points[at]
            if _is_letter(kind):
                end = _word_end(points, classes, at)
                touches_digit = classes[at - 1] == _DIGIT or classes[end] == _DIGIT
                short = end - at <= (_LONGEST_CODE if touches_digit else 1)
                kind = CODE if short else WORD
                if end - at == 2 and _ends_ordinal(points, classes, at):
                    at = end
                    continue
            elif kind == _DIGIT:
                kind, end = NUMBER, _number_end(points, classes, at)
            elif kind == _IDEOGRAPH:
                kind = IDEOGRAPH
            elif kind == _SYMBOL:
                kind = SYMBOL
            elif kind == _PUNCTUATION and _is_sign(points, classes, at):
                kind = SIGN
            else:
                depth = max(0, depth + (point in _OPENERS) - (point in _CLOSERS))
                dash = point == _MINUS and classes[at - 1] == _SPACE
                if dash or point in (_COMMA, _COLON, _SEMICOLON):
                    trailing = TRAILING
                if kind == _SPACE:
                    since_space = count
                elif point == _AT:
                    for token in range(since_space, count):
                        out.flags[token] |= MAILBOX
                at = end
                continue
            flags = UPPER | trailing | BRACKETED * (depth > 0) | GLUED * (at == last_end)
            flags |= CAPITAL * (classes[at] == _LARGE)
            flags |= SLASHED * (points[at - 1] == _SLASH and last_end == at - 1)
            flags |= HYPHENED * (points[at - 1] == _MINUS and last_end == at - 1)
            start = size
            if kind == NUMBER and points[at - 1] == _POINT and classes[at - 2] == _SPACE:
                out.chars[size], out.chars[size + 1] = _ZERO, _POINT  # .5 is 0.5
                size += 2
            for inside in range(at, end):
                if classes[inside] == _SMALL:
                    flags &= ~UPPER
                if kind not in (WORD, CODE) or _is_letter(classes[inside]):
                    out.chars[size] = points[inside]
                    size += 1
            if kind == NUMBER:
                out.hash[count] = _number_hash(out.chars, start, size)
            else:
                out.hash[count] = hash_of(out.chars, start, size)
            out.kind[count], out.flags[count], out.start[count + 1] = kind, flags, size
            count += 1
            at = last_end = end
        out.first[text + 1] = count
    return count


@kernel
def _ends_ordinal(points: Array, classes: Array, at: int) -> bool:
    """Whether the letters at `at` are the ending that English gives the number before them."""
    if classes[at - 1] != _DIGIT or classes[at + 2] == _DIGIT:
        return False
    digit, teen = points[at - 1] - _ZERO, points[at - 2] == _ZERO + 1
    ending = points[at] * 256 + points[at + 1]
    return ending == _ORDINAL_ENDINGS[digit - 1 if 1 <= digit <= 3 and not teen else 3]
