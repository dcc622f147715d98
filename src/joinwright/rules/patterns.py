r"""Regular expressions that mean the same in Python, Polars and each SQL dialect.

The engines disagree on Unicode classes, `.`, `$`, lazy repeats and look-around, so patterns use
none of them. They end the text with `\z` and spell classes as `[:symbol:]`, `[:upper:]` and
`[:lower:]`, which `spelled_out` turns into plain ranges.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

Spans = tuple[tuple[int, int], ...]

SPACES = " \t\r\n\u00a0"
_CASED = [chr(point) for point in (*range(0x180), *range(0x218, 0x21C), *range(0x386, 0x460))]


def _ranges(characters: list[str]) -> str:
    runs = groupby(enumerate(characters), lambda pair: ord(pair[1]) - pair[0])
    spans = ([character for _, character in run] for _, run in runs)
    return "".join(f"{s[0]}-{s[-1]}" if len(s) > 2 else "".join(s) for s in spans)


_CLASSES = {
    "[:symbol:]": r"\t-\r -/:-@\[-`{-¿×÷" "\u2000-\u2bff\u3000-\u303f\ufffd\U0001f000-\U0001faff",
    "[:upper:]": _ranges([c for c in _CASED if c.isupper()]),
    "[:lower:]": _ranges([c for c in _CASED if (c.islower() and c > "¿") or "a" <= c <= "z"]),
}

ANY = r"[\s\S]"
SPACE = "[ \\t\\r\\n\u00a0]"
VISIBLE = "[^ \\t\\r\\n\u00a0]"
SYMBOL = "[[:symbol:]]"
ALNUM = "[^[:symbol:]]"
LETTER = "[^[:symbol:]0-9]"
NOT_LETTER = "[[:symbol:]0-9]"
UPPER = "[[:upper:]]"
LOWER = "[[:lower:]]"

WORD = f"{VISIBLE}+"
NAME = f"{LETTER}+(?:['’-]{LETTER}+)*"
LETTERS = f"{LETTER}+"
DIGITS = "[0-9]+"
RUN = f"{LETTERS}|{DIGITS}"
CODE = f"{ALNUM}+"
CAPITALS = f"{UPPER}{UPPER}+"
CAPITALISED = f"{UPPER}{LOWER}+"
SMALL_WORD = f"(?:^|{SPACE}){LOWER}{VISIBLE}*"
DECIMAL = r"[0-9]+(?:[.,][0-9]+)*"
PHRASE = f"{NAME}(?:\\.? +{NAME})*"
EMAIL = r"[A-Za-z0-9_.+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
GAP = f"{SPACE}+"
WIDE_GAP = f"{SPACE}{SPACE}+"
PUNCTUATION = f"{SYMBOL}+"
OUTER_PUNCTUATION = f"^{PUNCTUATION}|{PUNCTUATION}\\z"
POINT_NUMBER = r"-?(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?|-?\.[0-9]+"
PLACE_ENDING = f"{VISIBLE}*|{WORD}"
BREAK = r"[,;:()\[\]|]"
SIGNED_NUMBER = r"-?(?:[0-9]+(?:[.,][0-9]+)*|\.[0-9]+)"
LABEL = """[A-Za-z_]{2,}["']? ?[:=] ?["']?"""
TAG = "<[^<>]*>"
BRACKETED = r" *(?:\([^()]*\)|\[[^\[\]]*\])"
HONORIFIC = r"^(?:Mr|Mrs|Ms|Mx|Miss|Dr|Prof|Rev|Sir|Hon)\.? +"
NAME_SUFFIX = r",? +(?:Jr|Sr|III|II|IV|PhD|Ph\.D|MD|M\.D|Esq)\.?\z"
LEGAL_FORM = r",? +(?:Inc|LLC|LLP|Ltd|Limited|Corp|Corporation|Co|PLC|plc|GmbH|AG|SA|BV)\.?\z"
WEB_PREFIX = r"^(?:[a-z]+://(?:www\.)?|www\.)"
MINOR_WORD = r"^(?:a|an|and|as|at|but|by|de|for|in|of|on|or|the|to|with)\z"

NAMES = {
    HONORIFIC: "honorific",
    NAME_SUFFIX: "name suffix",
    f"{HONORIFIC}|{NAME_SUFFIX}": "honorific or name suffix",
    LEGAL_FORM: "legal form",
    WEB_PREFIX: "web prefix",
    MINOR_WORD: "minor word",
    ANY: "character",
    WORD: "word",
    NAME: "name",
    LETTER: "letter",
    LETTERS: "run of letters",
    DIGITS: "run of digits",
    "[0-9]": "digit",
    "[^0-9]+": "non-digit",
    NOT_LETTER + "+": "non-letter",
    CODE: "run of letters or digits",
    UPPER: "capital",
    LOWER: "lower-case letter",
    SYMBOL: "symbol",
    CAPITALS: "run of capitals",
    CAPITALISED: "capitalised word",
    SMALL_WORD: "lower-case word",
    DECIMAL: "number",
    PHRASE: "phrase",
    EMAIL: "email address",
    GAP: "space",
    WIDE_GAP: "wide space",
    PUNCTUATION: "separator",
    OUTER_PUNCTUATION: "outer separator",
    BREAK: "punctuation mark",
    SIGNED_NUMBER: "signed number",
    POINT_NUMBER: "decimal number",
    TAG: "tag",
    BRACKETED: "bracketed remark",
}

_SPECIAL = re.compile(r"[\\.^$*+?()\[\]{}|]")
_ESCAPE_OR_CLASS = re.compile(r"\\.|\[:[a-z]+:\]", re.DOTALL)


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def one_of(characters: str) -> str:
    return "[" + "".join("\\" + c if c in "\\^-[]&~|" else c for c in sorted(characters)) + "]"


def none_of(characters: str) -> str:
    return "[^" + one_of(characters)[1:]


def literal_of(pattern: str) -> str | None:
    """The one text that the pattern matches, if it was made by `escape`."""
    text = re.sub(r"\\(.)", r"\1", pattern)
    return text if escape(text) == pattern else None


def spelled_out(pattern: str, end: str = r"\z") -> str:
    meanings = {**_CLASSES, r"\z": end}
    return _ESCAPE_OR_CLASS.sub(lambda found: meanings.get(found[0], found[0]), pattern)


@lru_cache(maxsize=2048)
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(spelled_out(pattern, r"\Z"))


@lru_cache(maxsize=32768)
def spans(pattern: str, text: str) -> Spans:
    return tuple(map(re.Match.span, compiled(pattern).finditer(text)))


def words(text: str) -> list[str]:
    """Its runs of letters or digits."""
    return compiled(CODE).findall(text)


def holders(pattern: str, texts: Iterable[str]) -> Counter[str]:
    """Each match of the pattern, with how many of the texts hold it."""
    return Counter(found for t in texts for found in sorted(set(compiled(pattern).findall(t))))


def shape(text: str | None) -> str:
    """What a text looks like: "Flat 12-B" is "Aa 9-A"."""
    text = compiled(f"{UPPER}+").sub("A", text or "")
    return compiled(DIGITS).sub("9", compiled("[^[:symbol:]0-9A]+").sub("a", text))
