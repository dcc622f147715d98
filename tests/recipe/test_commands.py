import json
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from joinwright.cli.commands import app

FILES = {
    "staff": "name\nKai Lund\nOla Berg\n",
    "accounts": "login,id\nlund.kai,1\nberg.ola,2\nLK,3\n",
    "examples": "name,login\nIris Vance,vance.iris\nTom Reyes,reyes.tom\nUna Holt,holt.una\n",
    "initials": "name,login\nIris Vance,VI\nTom Reyes,RT\nUna Holt,HU\n",
    "gaps": "name,login\nKai Lund,\nOla Berg,\n",
    "aliases": "alias,name\nKai Lund,LK\n",
}
KEYS = "--left-on name --right-on login"
LOGINS = "name,login\nKai Lund,lund.kai\nOla Berg,berg.ola\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(f"{name}.csv").write_text(text)

    def run(line, status=0):
        result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result

    return run


@pytest.mark.parametrize(
    ("command", "options", "shown"),
    [
        ("join staff.csv accounts.csv", f"{KEYS} --examples examples.csv --prefix m", "lund.kai,1"),
        ("join staff.csv accounts.csv", f"{KEYS} --aliases aliases.csv", "Kai Lund,LK,3"),
        ("match staff.csv accounts.csv", "--right-on login --examples initials.csv", "Lund,LK"),
        ("transform staff.csv", "--column name --examples examples.csv --into user", "name,user"),
        ("transform staff.csv --sql duckdb", "--column name --examples examples.csv", "CASE"),
    ],
)
def test_a_remembered_command_needs_only_its_files(run, command, options, shown):
    first = run(f"{command} {options} --recipe r.json --remember").stdout
    saved = Path("r.json").read_bytes()
    assert shown in first
    assert run(f"{command} --recipe r.json").stdout == first
    run(f"{command} --recipe r.json --min-confidence 0.99")
    assert Path("r.json").read_bytes() == saved


def test_fill_remembers_its_rule(run):
    Path("some.csv").write_text(FILES["examples"] + "Leo Marsh,marsh.leo\nNoor Haddad,\n")
    run("fill some.csv --column login --recipe r.json --remember")
    assert run("fill gaps.csv --recipe r.json").stdout == LOGINS
    assert run("transform staff.csv --recipe r.json").stdout == LOGINS


def test_new_examples_replace_the_rule_and_keep_the_decisions(run):
    Path("r.json").write_text(
        '{"joinwright_recipe":1,"confirmed":[{"value":"Ola Berg","target":"O"}]}'
    )
    for examples in ("examples", "initials"):
        options = f"--column name --examples {examples}.csv"
        run(f"transform staff.csv {options} --recipe r.json --remember")
    assert (
        run("transform staff.csv --recipe r.json").stdout == "name,login\nKai Lund,LK\nOla Berg,O\n"
    )


def test_a_model_on_the_network_is_not_remembered(run):
    pytest.importorskip("openai")
    llm = "--llm big --llm-url http://127.0.0.1:1/v1 --llm-max-calls 0"
    result = run(f"match staff.csv staff.csv {llm} --recipe r.json --remember")
    assert "'llm' is not kept" in result.stderr
    assert set(json.loads(Path("r.json").read_text())["options"]) == {"left_on", "right_on"}


def test_decisions_made_on_other_keys_get_a_warning(run):
    recipe = {"options": {"on": "name"}, "rejected": [{"value": "a", "target": "b"}]}
    Path("r.json").write_text(json.dumps({"joinwright_recipe": 1, **recipe}))
    line = "join examples.csv examples.csv --on name --on login --recipe r.json"
    assert "may not fit a key of 2 column(s)" in run(line).stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("match staff.csv staff.csv --recipe typo.json", "There is no recipe typo.json"),
        ("match staff.csv staff.csv --remember", "needs --recipe"),
        ("match staff.csv staff.csv --recipe gaps.csv --remember", "Cannot read the recipe"),
        ("transform staff.csv --column name", "Give --examples"),
        ("transform staff.csv --examples examples.csv", "with --column"),
        ("fill gaps.csv", "with --column"),
    ],
)
def test_mistakes_are_named_and_write_nothing(run, line, message):
    assert message in run(line, 2).stderr
    assert {path.stem: path.read_text() for path in Path().iterdir()} == FILES
