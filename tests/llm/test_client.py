import json
import logging
import sys
import threading
import traceback

import pytest

from joinwright import InvalidInput, JoinwrightWarning, MissingExtra
from joinwright.llm import LLM, LLMError, Question, Usage
from joinwright.progress import Listener, listening

KEY = "test-key/0123456789"


def connect(server, **options):
    return LLM("mock", base_url=server.url, **{"cache": False, **options})


def shout(llm, values):
    return llm.write([Question(value, examples=[("z", "Z")]) for value in values])


def test_picks_come_back_in_order(server):
    server.answer = lambda asked: json.dumps({"b": "B", "c": "Q"}.get(asked["value"]))
    questions = [("a", "AB"), ("b", "AB", [("z", "Z")]), ("c", "AB"), ("b", "")]
    assert connect(server).pick([(v, list(t), *e) for v, t, *e in questions]) == [
        None,
        1,
        None,
        None,
    ]
    assert len(server.requests) == 3


def test_writing_from_samples(server):
    server.answer = lambda asked: json.dumps(asked["samples"][0] + asked["value"])
    assert connect(server).write([("a", ["#"]), ("b",)]) == ["#a", None]


def test_an_estimate_comes_before_and_the_tokens_after(server, notes):
    llm = connect(server)
    server.answer = lambda value: json.dumps(str(len(notes)))
    assert shout(llm, "aba") == ["1", "1", "1"]
    assert "2 calls, about" in notes[0]
    assert notes[1] == "mock took 2 calls, 20 input tokens and 4 output tokens."
    assert llm.usage == Usage(2, 20, 4)


def test_calls_run_side_by_side(server):
    llm = connect(server, concurrency=4, retries=0)
    shout(llm, "z")
    together = threading.Barrier(4, timeout=30)
    server.answer = lambda value: (together.wait(), json.dumps(value.upper()))[1]
    assert shout(llm, "abcdefgh") == list("ABCDEFGH")


def test_the_disk_cache_serves_only_the_same_request(server, tmp_path):
    shout(connect(server, cache=tmp_path), "ab")
    assert shout(connect(server, cache=tmp_path, max_calls=0), "ba") == ["B", "A"]
    assert len(server.requests) == 2
    shout(LLM("other", base_url=server.url, cache=tmp_path), "a")
    shout(connect(server, cache=tmp_path, options={"temperature": None, "seed": 1}), "a")
    assert len(server.requests) == 4
    assert set(server.requests[-1][1]) == {"model", "messages", "max_tokens", "seed"}


def test_max_calls_holds_across_batches(server):
    llm = connect(server, max_calls=3)
    shout(llm, "ab")
    with pytest.warns(JoinwrightWarning, match="2 questions .* max_calls=3"):
        assert shout(llm, "cdea") == ["C", None, None, "A"]
    assert (len(server.requests), llm.calls_left) == (3, 0)


@pytest.mark.parametrize("fault", [(429, "slow down"), (503, "busy"), None])
def test_passing_faults_are_retried(server, fault):
    server.answer = lambda value: fault if len(server.requests) == 1 else '"A"'
    assert shout(connect(server), "a") == ["A"]
    assert len(server.requests) == 2


def test_a_server_that_dies_keeps_what_was_paid_for(server, tmp_path):
    healthy = server.answer
    server.answer = lambda value: healthy(value) if value < "d" else None
    with pytest.raises(LLMError, match=r"cannot be reached.*cached"):
        shout(connect(server, cache=tmp_path, retries=0, concurrency=1), "abcdefgh")
    assert len(server.requests) == 4
    server.answer = healthy
    llm = connect(server, cache=tmp_path)
    assert shout(llm, "abcdefgh") == list("ABCDEFGH")
    assert llm.usage.calls == 5


def test_a_silent_server_times_out(server):
    released = threading.Event()
    server.answer = lambda value: released.wait(30) and None
    with pytest.raises(LLMError, match="did not answer in time"):
        shout(connect(server, timeout=0.05, retries=0), "a")
    released.set()


@pytest.mark.parametrize(
    ("outcome", "message", "requests"),
    [
        ((401, "who?"), "401.*api_key=", 1),
        ((404, "no such model"), "no such model.*base_url", 1),
        ((400, "bad temperature"), "bad temperature.*options=", 3),
        ((500, "oops"), "500", 4),
        ((307, ""), "307", 1),
        ((200, "<html>"), "not send a chat completion", 1),
        ((200, '{"choices": []}'), "not send a chat completion", 1),
    ],
)
def test_lasting_faults_stop_the_run_early(server, outcome, message, requests):
    server.answer = lambda value: outcome
    with pytest.raises(LLMError, match=message):
        shout(connect(server), "abcdefgh")
    assert len(server.requests) == requests


def test_one_rejected_or_huge_value_spoils_no_other(server):
    server.answer = lambda value: (400, "filtered") if value == "a" else '"B"'
    with pytest.warns(JoinwrightWarning) as caught:
        assert shout(connect(server), ["a", "b", "c" * 40_000]) == [None, "B", None]
    assert ["bytes" in str(each.message) for each in caught] == [True, False]
    assert len(server.requests) == 2


def test_a_reply_that_was_cut_off_is_no_answer(server, notes):
    server.finish_reason, server.answer = "length", lambda value: "12"
    assert shout(connect(server), "a") == [None]
    assert "cut off" in notes[-1]


def test_the_key_goes_to_the_server_and_nowhere_else(server, tmp_path, caplog, notes):
    caplog.set_level(logging.DEBUG)
    server.answer = lambda value: json.dumps(KEY) if value == "a" else (401, f"bad key {KEY}")
    llm = connect(server, api_key=KEY + "\n", cache=tmp_path)
    with pytest.raises(LLMError) as caught:
        shout(llm, "ab")
    assert server.requests[0][0]["Authorization"] == f"Bearer {KEY}"
    stored = [path.read_text("latin-1") for path in tmp_path.iterdir()]
    shown = [*traceback.format_exception(caught.value), repr(llm), repr(vars(llm)), caplog.text]
    assert stored
    assert KEY not in "".join(stored + shown + notes)


@pytest.mark.parametrize("api_key", [None, KEY])
@pytest.mark.parametrize("header", ["Authorization", "authorization", "X-Token"])
def test_nothing_from_the_environment_is_sent(server, monkeypatch, api_key, header):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"{header}: ambient")
    shout(connect(server, api_key=api_key), "a")
    headers = server.requests[0][0]
    assert "ambient" not in str(headers)
    assert headers["Authorization"] == (api_key and f"Bearer {api_key}")


@pytest.mark.parametrize(
    "change",
    [
        lambda url: {"base_url": url.removeprefix("http://")},
        lambda url: {"base_url": None},
        lambda url: {"base_url": url.replace("//", "//me:hush@")},
        lambda url: {"base_url": url + "?key=hush"},
        lambda url: {"api_key": "hush\nhush"},
        lambda url: {"max_calls": -1},
        lambda url: {"concurrency": 0},
        lambda url: {"timeout": 0},
        lambda url: {"options": {"stream": True}},
    ],
)
def test_bad_settings_are_refused_without_quoting_secrets(server, change):
    settings = change(server.url)
    with pytest.raises(InvalidInput, match=next(iter(settings))) as caught:
        LLM("mock", **{"base_url": server.url, "cache": False, **settings})
    assert "hush" not in str(caught.value)


def test_a_broken_cache_is_found_before_paying(server, tmp_path):
    (tmp_path / "llm-replies.sqlite").write_text("not a database " * 20)
    with pytest.raises(InvalidInput, match="cache=False"):
        connect(server, cache=tmp_path)


def test_the_missing_extra_is_named(server, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(MissingExtra, match="'llm'"):
        connect(server)


def test_an_interrupt_waits_for_no_call_and_begins_no_other(server):
    llm = connect(server, concurrency=2, retries=0)
    shout(llm, "z")
    released, answered = threading.Event(), []

    def answer(value):
        if value != "a":
            released.wait(30)
        answered.append(value)
        return json.dumps(value.upper())

    def interrupt(*step):
        raise KeyboardInterrupt

    server.answer, before = answer, set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt), listening(Listener(step=interrupt)):
        shout(llm, "abcdefgh")
    assert answered == ["a"]
    callers = set(threading.enumerate()) - before
    assert all(thread.daemon for thread in callers)
    released.set()
    for thread in callers:
        thread.join(30)
    assert set(answered) <= set("abc")
