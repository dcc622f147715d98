import csv
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from joinwright.cli.commands import app

pytest.importorskip("starlette")

CUSTOMERS = [
    ("id", "name", "city"),
    ("01", "Brindle Bakery", "York"),
    ("02", "Jane Roe", "Bath"),
    ("03", "John Roe", "Cork"),
    ("04", "Oak Dental", "Leeds"),
    ("05", "Oak Dental", "Porto"),
    ("06", "Kestrel Freight", "Jena"),
    ("07", "Marlowe Freight", "Lyon"),
    ("08", "Quillon Freight", "Oslo"),
    ("09", "Halvorsen Marine", "Bergen"),
]
JANUARY = [
    ("order", "client"),
    *(("1", "Oak Dental"), ("2", "Oak Dental"), ("3", "Oak Dental")),
    ("4", "J. Roe"),
    ("5", "Brindle Bakery"),
    ("6", "Halvorsen Marnie"),
    ("7", "the boat people"),
    ("8", "Kestrel Haulage"),
    ("9", "Marlowe Haulage"),
    ("10", "Quillon Haulage"),
    ("11", ""),
]


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes CSV files into the working directory, which starts with the two above."""
    monkeypatch.chdir(tmp_path)

    def write(**tables):
        for name, rows in tables.items():
            with Path(f"{name}.csv").open("w", encoding="utf-8", newline="") as stream:
                csv.writer(stream).writerows(rows)

    write(customers=CUSTOMERS, january=JANUARY)
    return write


@pytest.fixture
def run(write):
    def run(line, status=0):
        result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result

    return run


class Tab:
    """Asks what the page would ask, of an application in this process."""

    def __init__(self, work):
        from starlette.testclient import TestClient

        from joinwright.review.server import application

        origin = "http://127.0.0.1:8000"
        guarded = application(work, 8000, "token", "ticket")
        self.client = TestClient(guarded, f"{origin}/token/", headers={"Origin": origin})

    def ask(self, action, status=200, **body):
        response = self.client.post(f"api/{action}", json=body)
        assert response.status_code == status, response.text
        return response.json()

    def texts(self, name):
        return [line["text"] for line in self.ask("view", list=name)["lines"]]

    def card(self, text):
        lists = ("review", "accepted", "unmatched", "decided")
        lines = (line for name in lists for line in self.ask("view", list=name)["lines"])
        return self.ask("view", value=next(x["value"] for x in lines if x["text"] == text))["card"]

    def decide(self, action, text, query=None, status=200, card=None):
        """`query` finds the target in the reference."""
        card = card or self.card(text)
        found = self.ask("search", value=card["value"], text=query or "")["candidates"]
        rows = [candidate["row"] for candidate in found[:1]]
        choice = {"action": action, "value": card["value"], "seen": card["seen"], "rows": rows}
        return self.ask("decide", status, choices=[choice], place={})

    def download(self, suffix="csv"):
        response = self.client.get(f"download/{suffix}")
        assert response.status_code == 200, response.text
        return response.content


@pytest.fixture
def review(run, monkeypatch):
    """Runs `joinwright review` up to where it would serve, and gives a tab on its page."""

    def review(line="january.csv customers.csv --left-on client --right-on name"):
        served = []
        monkeypatch.setattr("joinwright.review.server.serve", lambda work, *_: served.append(work))
        run(f"review {line} --recipe recipe.json")
        return Tab(served[0])

    return review
