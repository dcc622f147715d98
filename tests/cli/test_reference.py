import pytest


def test_a_table_has_its_usual_spellings(run):
    lines = run("reference countries --column code --column Name").stdout.splitlines()
    assert lines[0] == "code,name"
    assert {"NA,Namibia", "NL,Netherlands"} <= set(lines)


def test_it_can_be_joined_to(run):
    table = run("reference elements").stdout
    line = "join metals.csv - --left-on metal --right-on name"
    joined = run(line, stdin=table, metals="metal\nMOLYBDENUM\n")
    assert joined.stdout.splitlines()[1].startswith("MOLYBDENUM,Molybdenum,Mo,42,")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("planets", "Choose one of: countries, "), ("months --column days", "no column 'days'")],
)
def test_mistakes(run, arguments, message):
    assert message in run(f"reference {arguments}", status=2).stderr
