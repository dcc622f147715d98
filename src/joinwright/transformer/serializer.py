"""Prompts as the DTT paper writes them: <sos>input<tr>output<eos>...value<tr><eos>."""

from collections.abc import Callable, Sequence

from joinwright.transformer.predictor import Prompt

# Tokens are UTF-8 bytes. The markers take bytes that UTF-8 never uses, so no text can forge one.
PAD, SOS, TR, EOS = 0xFC, 0xFD, 0xFE, 0xFF
# The longest value or output that our models are trained on.
MAX_BYTES = 128


def one_text(cells: Sequence[str | None]) -> str | None:
    """The cells of several input columns as one value; None if all are blank."""
    blank = not any(cell and cell.strip() for cell in cells)
    return None if blank else " | ".join(cell or "" for cell in cells)


def tokenize(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def detokenize(tokens: bytes) -> str | None:
    """The text, or None if a model wrote a marker or half a character."""
    try:
        return tokens.decode()
    except UnicodeDecodeError:
        return None


def serialize(prompt: Prompt, spell: Callable[[str], bytes] = tokenize) -> bytes:
    pairs = (*prompt.context, (prompt.value, ""))
    return bytes([SOS]) + b"".join(
        b"%b%c%b%c" % (spell(source), TR, spell(target), EOS) for source, target in pairs
    )


def spellings(prompt: Prompt) -> tuple[bytes, bytes, bytes]:
    """The prompt as given, in lower case and in upper case, all of one length."""
    tokens = serialize(prompt)
    if tokens.translate(None, bytes([SOS, TR, EOS])).isascii():
        return tokens, tokens.lower(), tokens.upper()
    return (
        tokens,
        serialize(prompt, lambda text: _recase(text, str.lower)),
        serialize(prompt, lambda text: _recase(text, str.upper)),
    )


def _recase(text: str, change: Callable[[str], str]) -> bytes:
    pairs = ((tokenize(char), tokenize(change(char))) for char in text)
    return b"".join(new if len(new) == len(old) else old for old, new in pairs)
