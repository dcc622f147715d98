"""Many questions at once, within a budget, never paying twice for one."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from threading import Lock

from joinwright import progress
from joinwright.errors import InvalidInput, MissingExtra, warn
from joinwright.llm import prompts
from joinwright.llm.cache import Cache
from joinwright.llm.calling import concurrently
from joinwright.llm.prompts import Messages, Question
from joinwright.llm.server import LLMError, PromptRejected, Server

MAX_PROMPT_BYTES = 32_000

# Room for a model that reasons before it answers.
_DEFAULT_OPTIONS = {"temperature": 0, "max_tokens": 1024}
_BYTES_PER_TOKEN = 4
# So many rejections with no answer mean that the settings are at fault, not the prompts.
_MAX_OPENING_REJECTIONS = 3


@dataclass(frozen=True)
class Usage:
    """Calls answered or rejected, and the tokens that the server says they took."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class LLM:
    """A chat model on any OpenAI-compatible server. Values and targets are sent to that server.

    `max_calls` caps the calls of this object's whole life; cached replies are free. `cache` is a
    folder, True for the user's cache folder, or False for memory only. `options` are added to
    each request, and an option set to None is left out. No key is read from the environment.

    >>> LLM("my-model", base_url="http://localhost:8080/v1", api_key="secret", cache=False)
    LLM('my-model', base_url='http://localhost:8080/v1')
    """

    def __init__(
        self,
        model: str,
        *,
        base_url: str,
        api_key: str | None = None,
        max_calls: int = 1000,
        cache: bool | str | PathLike[str] = True,
        concurrency: int = 8,
        retries: int = 3,
        timeout: float = 120,
        options: Mapping[str, object] | None = None,
    ) -> None:
        if not isinstance(model, str) or not model.strip():
            raise InvalidInput("model must be the name under which the server knows the model.")
        _require_whole("max_calls", max_calls, least=0)
        _require_whole("concurrency", concurrency, least=1)
        _require_whole("retries", retries, least=0)
        if not isinstance(timeout, int | float) or not timeout > 0:
            raise InvalidInput(f"timeout must be a number of seconds above 0, not {timeout!r}.")
        self.model = model
        self.max_calls = max_calls
        self.usage = Usage()
        self._concurrency = concurrency
        self._options = _request_options(options or {})
        self._server = Server(base_url, api_key, retries, timeout)
        self._cache = Cache(_cache_folder(cache))
        self._has_answered = False
        self._asking = Lock()
        self._counting = Lock()

    def __repr__(self) -> str:
        return f"LLM({self.model!r}, base_url={self._server.base_url!r})"

    @property
    def calls_left(self) -> int:
        return max(0, self.max_calls - self.usage.calls)

    def pick(self, questions: Iterable[Question]) -> list[int | None]:
        """For each (value, shortlist, examples), the position of the chosen target, or None.

        None means that the model chose none, replied with anything else, or was not asked.
        Once `max_calls` runs short, the earlier questions are the ones asked.
        """
        asked = [Question(*question) for question in questions]
        replies = self._ask([prompts.pick_prompt(q) if len(q.targets) else None for q in asked])
        picks = [
            None if reply is None else prompts.read_picked(reply, question.targets)
            for question, reply in zip(asked, replies, strict=True)
        ]
        _report_unusable(replies, picks)
        return picks

    def write(self, questions: Iterable[Question]) -> list[str | None]:
        """For each (value, sample targets, examples), the target that the model expects, or None.

        Examples are used where there are any, else the samples. The text is unchecked: it is a
        match only if it is found among the targets.
        """
        asked = [Question(*question) for question in questions]
        replies = self._ask(
            [prompts.write_prompt(q) if len(q.targets) or q.examples else None for q in asked]
        )
        written = [prompts.read_written(reply) if reply else None for reply in replies]
        _report_unusable(replies, written)
        return written

    def _ask(self, conversations: Sequence[Messages | None]) -> list[str | None]:
        """One reply per conversation; None where it was not asked or was rejected."""
        keys = [self._cache_key(messages) if messages else None for messages in conversations]
        distinct = {
            key: each for key, each in zip(keys, conversations, strict=True) if key and each
        }
        with self._asking:
            new = {key: each for key, each in distinct.items() if self._cache.get(key) is None}
            cached = len(distinct) - len(new)
            self._has_answered |= cached > 0
            calls = self._affordable(new)
            if calls or cached:
                tokens = sum(_size(messages) for _, messages in calls) // _BYTES_PER_TOKEN
                progress.note(
                    f"Asking {self.model}: {len(calls):,} calls, about {tokens:,} input tokens; "
                    f"{cached:,} replies come from the cache."
                )
            if calls:
                self._call_and_account(calls)
        return [self._cache.get(key) if key else None for key in keys]

    def _cache_key(self, messages: Messages) -> str:
        request = [self._server.base_url, self.model, self._options, messages]
        return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()

    def _affordable(self, new: dict[str, Messages]) -> list[tuple[str, Messages]]:
        calls = [(key, each) for key, each in new.items() if _size(each) <= MAX_PROMPT_BYTES]
        if len(calls) < len(new):
            warn(
                f"{len(new) - len(calls):,} questions were not put to the LLM: each is over "
                f"{MAX_PROMPT_BYTES:,} bytes. Shorten the values."
            )
        if len(calls) > self.calls_left:
            warn(
                f"{len(calls) - self.calls_left:,} questions were not put to the LLM: "
                f"max_calls={self.max_calls} is reached. Raise it to ask the rest."
            )
        return calls[: self.calls_left]

    def _call_and_account(self, calls: list[tuple[str, Messages]]) -> None:
        before = self.usage
        try:
            self._call_all(calls)
        except LLMError as error:
            if not self._has_answered:
                raise
            raise LLMError(f"{error} The replies so far are cached, and stay free.") from None
        finally:
            progress.note(
                f"{self.model} took {self.usage.calls - before.calls:,} calls, "
                f"{self.usage.input_tokens - before.input_tokens:,} input tokens and "
                f"{self.usage.output_tokens - before.output_tokens:,} output tokens."
            )

    def _call_all(self, calls: list[tuple[str, Messages]]) -> None:
        rejections: list[PromptRejected] = []

        def call(asked: tuple[str, Messages]) -> None:
            try:
                self._call(*asked)
            except PromptRejected as rejection:
                self._count(0, 0)
                rejections.append(rejection)

        # One at a time until the server has answered once, so that bad settings cost little.
        opening = 0
        while not self._has_answered:
            if opening == min(len(calls), _MAX_OPENING_REJECTIONS):
                raise rejections[0]
            call(calls[opening])
            opening += 1
            progress.step("Asking the LLM", opening, len(calls))
        concurrently(
            call,
            calls[opening:],
            self._concurrency,
            lambda done: progress.step("Asking the LLM", opening + done, len(calls)),
        )
        if rejections:
            warn(f"{len(rejections):,} questions were rejected. {rejections[0]}")

    def _call(self, key: str, messages: Messages) -> None:
        reply = self._server.complete(self.model, messages, self._options)
        self._count(reply.input_tokens, reply.output_tokens)
        self._cache.put(key, reply.text)
        self._has_answered = True

    def _count(self, input_tokens: int, output_tokens: int) -> None:
        with self._counting:
            self.usage = Usage(
                self.usage.calls + 1,
                self.usage.input_tokens + input_tokens,
                self.usage.output_tokens + output_tokens,
            )


def _require_whole(name: str, number: int, *, least: int) -> None:
    if not isinstance(number, int) or number < least:
        raise InvalidInput(f"{name} must be a whole number, {least} or more, not {number!r}.")


def _request_options(options: Mapping[str, object]) -> dict[str, object]:
    if reserved := {"model", "messages", "stream"} & set(options):
        raise InvalidInput(f"options cannot set {min(reserved)!r}. Leave it out.")
    merged = {**_DEFAULT_OPTIONS, **options}
    return {name: value for name, value in merged.items() if value is not None}


def _cache_folder(cache: bool | str | PathLike[str]) -> Path | None:
    if cache is not True:
        return Path(cache).expanduser() if cache else None
    try:
        from platformdirs import user_cache_path
    except ImportError as error:
        raise MissingExtra("An LLM", "llm") from error
    return user_cache_path("joinwright")


def _size(messages: Messages) -> int:
    return sum(len(message["content"].encode()) for message in messages)


def _report_unusable(replies: Sequence[str | None], answers: Sequence[object]) -> None:
    unusable = sum(
        reply is not None and answer is None and not prompts.declines(reply)
        for reply, answer in zip(replies, answers, strict=True)
    )
    if unusable:
        progress.note(
            f"{unusable:,} LLM replies were cut off or not in the form asked for, and count as no "
            "answer. A larger model, or a higher max_tokens in options=, may help."
        )
