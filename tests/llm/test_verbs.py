"""The verbs and the command line, against the scripted server."""

import json

import pytest
from typer.testing import CliRunner

import joinwright as jw
from joinwright.cli.commands import app

TARGETS = ["couch", "doctor", "lorry"]
YOUNG = {"dog": "puppy", "cat": "kitten", "cow": "calf", "goat": "kid", "swan": "cygnet"}
EXAMPLES = list(YOUNG.items())[:4]


@pytest.mark.parametrize(
    ("reply", "match"),
    [('"couch"', "couch"), ("null", None), ('"settee"', None), ("I think it is couch", None)],
)
def test_only_a_target_becomes_a_match(server, reply, match):
    server.answer = lambda question: reply
    llm = jw.LLM("any", base_url=server.url, cache=False)
    assert jw.match(["sofa", "lorry"], TARGETS, llm=llm)["match"].to_list() == [match, "lorry"]
    assert llm.usage.calls == 1


def test_too_few_calls_go_to_the_same_values_in_any_row_order(server):
    server.answer = lambda question: "null"
    for values in (["sofa", "truck", "medic"], ["medic", "truck", "sofa"]):
        llm = jw.LLM("any", base_url=server.url, cache=False, max_calls=1)
        with pytest.warns(jw.JoinwrightWarning, match="2 questions were not put"):
            jw.match(values, TARGETS, llm=llm)
    first, second = (body for _, body in server.requests)
    assert first == second


def test_an_llm_fills_the_transformers_place(server):
    server.answer = lambda value: json.dumps(YOUNG.get(value))
    llm = jw.LLM("any", base_url=server.url, cache=False)
    found = jw.transform(["swan", "rock"], EXAMPLES, model=llm)
    assert found.select("output", "method").rows() == [("cygnet", "llm"), (None, None)]
    matched = jw.match(["swan"], ["cygnet", "foal"], examples=EXAMPLES, model=llm)
    assert matched["match"].to_list() == ["cygnet"]


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (tmp_path / "values.csv").write_text("name\nsofa\ntruck\n")
    (tmp_path / "targets.csv").write_text("\n".join(["name", *TARGETS]))
    (tmp_path / "aliases.csv").write_text("alias,name\ntruck,lorry\n")
    return lambda line: CliRunner().invoke(app, f"match values.csv targets.csv {line}")


def test_the_command_line_takes_its_key_from_the_environment(server, command, monkeypatch):
    monkeypatch.setenv("JOINWRIGHT_LLM_KEY", "key-of-this-test")
    server.answer = lambda question: '"couch"'
    result = command(f"--llm any --llm-url {server.url} --aliases aliases.csv --selector policy")
    rows = [line.split(",")[:2] for line in result.stdout.splitlines()[1:]]
    assert rows == [["sofa", "couch"], ["truck", "lorry"]]
    assert [headers["Authorization"] for headers, _ in server.requests] == [
        "Bearer key-of-this-test"
    ]
    assert "key-of-this-test" not in result.output


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--llm any", "needs --llm-url"),
        ("--llm-max-calls 0", "need --llm"),
        ("--aliases values.csv", "needs two columns"),
        ("--selector greedy", "selector must be"),
    ],
)
def test_mistakes_on_the_command_line(command, line, message):
    result = command(line)
    assert result.exit_code == 2
    assert message in result.stderr
