"""What must work where joinwright is installed with no extras. Run it beside `examples/`."""

import subprocess
import sys
from importlib import import_module
from importlib.metadata import files
from pathlib import Path

import polars as pl

import joinwright as jw

ORDERS = ("examples/orders.csv", "examples/customers.csv", "--left-on=client", "--right-on=name")


def command(*arguments, status=0):
    program = Path(sys.executable).with_name("joinwright")
    done = subprocess.run([program, *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def refusal(feature):
    try:
        feature()
    except jw.MissingExtra as error:
        return str(error)
    return "It ran."


assert Path(jw.__file__).is_relative_to(sys.prefix), jw.__file__

# The verbs, and with them each shipped model and table.
assert "Halvorsen Marnie Suply,1310.00,00103" in command("join", *ORDERS)
for selector in "cascade", "policy":
    found = jw.match(["Holland", "Portugual"], ["Netherlands", "Portugal"], selector=selector)
    assert found["match"].to_list() == ["Netherlands", "Portugal"]

taught = [("Ida Voss", "i.voss"), ("Leo Marsh", "l.marsh"), ("Wanda Ferro", "w.ferro")]
rule = jw.learn(taught)
assert rule.apply(["Una Kemp"]) == ["u.kemp"]
assert '"name"' in rule.to_sql("name", dialect="postgres")
written = jw.transform(["Una Kemp"], taught, model="transformer")
assert written.select("output", "method").row(0) == ("u.kemp", "transformer")

command("fill", "examples/staff.csv", "--column=login", "-o", "staff.xlsx")
assert "Priya Ramaswami,Office,pramaswami" in command("group", "staff.xlsx", "--column=team")

shops = pl.DataFrame({"postcode": ["LS1"] * 4 + ["YO1"] * 4})
shops = shops.with_columns(city=pl.Series(["Leeds", "Leeds", "Leds", "Leeds"] + ["York"] * 4))
assert jw.check(shops).select("value", "expected").rows() == [("Leds", "Leeds")]

# Each missing extra gives the command that adds it.
asked = ["sofa"], ["couch", "lamp"]
said = {
    "review": command("review", *ORDERS, "--no-browser", status=2),
    "train": command("train", "model", status=2),
    "sklearn": refusal(lambda: import_module("joinwright.sklearn")),
    "spark": refusal(lambda: import_module("joinwright.spark")),
    "semantic": refusal(lambda: jw.match(*asked, semantic=True)),
    "llm": refusal(lambda: jw.match(*asked, llm=jw.LLM("any", base_url="http://localhost/v1"))),
}
for extra, message in said.items():
    assert f'-m pip install "joinwright[{extra}]"' in message, message

# Notices, model cards and the review page travel with the package.
shipped = {file.name for file in files("joinwright")}
wanted = {"LICENSE", "LICENSES.txt", "scorer.md", "policy.md", "README.md", "review.html"}
assert wanted <= shipped, wanted - shipped
