"""The order in which examples get to seed a search."""

from collections import Counter

from rapidfuzz.distance import LCSseq, Levenshtein

from joinwright.rules.patterns import words
from joinwright.rules.task import Task, row_text


def seeds_in_order(task: Task) -> list[int]:
    """Those first whose output has most in common with their input. A quick search skips typos."""
    pairs = [(row_text(row).lower(), output.lower()) for row, output in task.examples]
    overlaps = [LCSseq.similarity(text, output) / (len(output) + 1) for text, output in pairs]
    seeds = sorted(range(task.size), key=lambda row: -overlaps[row])
    if not task.effort.quick:
        return seeds
    slips = [_slips(*pair) for pair in pairs]
    seen = Counter(slip for found in slips for slip in found)
    return [row for row in seeds if not slips[row] or max(seen[s] for s in slips[row]) > 3]


def unlike(task: Task, seed: int) -> int:
    """The examples that have other punctuation than the seed, or a word of their own."""
    marks = [set(shape) - set("Aa9") for shape in task.shapes[: task.size]]
    other_marks = sum(1 << row for row, own in enumerate(marks) if own != marks[seed])
    return other_marks | task.once(_with_new_words)


def _with_new_words(task: Task) -> int:
    """The examples whose output has a word that neither their input nor most outputs have."""
    written = [set(words(output.lower())) for output in task.outputs]
    seen = Counter(word for found in written for word in found)
    texts = (row_text(row).lower() for row, _ in task.examples)
    new = (own - set(words(text)) for own, text in zip(written, texts, strict=True))
    rows = [row for row, own in enumerate(new) if any(2 * seen[w] < task.size for w in own)]
    return sum(1 << row for row in rows) if 2 * len(rows) <= task.size else 0


def _slips(text: str, output: str) -> set[tuple[str, int | str]]:
    """If only a letter or two differ: each edit by its place from either end, and its letter."""
    if len(text) < 6 or Levenshtein.distance(text, output, score_cutoff=2) > 2:
        return set()
    slips: set[tuple[str, int | str]] = set()
    for edit in Levenshtein.editops(text, output):
        tag, at = edit.tag, edit.src_pos
        letter = text[at] if tag == "delete" else output[edit.dest_pos]
        if letter.isalpha() and text.isascii():
            slips |= {(tag, at), (tag, at - len(text)), (tag, letter)}
    return slips
