"""The manual's shell examples and links. Its Python examples run as doctests."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("src/**/*.md")])

# A `text` block straight after an `sh` block holds lines that it must print.
SHELL = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE)
CODE = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)

# `check` exits with 1 when it finds something, which its examples do.
PRELUDE = f"""set -eo pipefail
joinwright() {{ {shlex.quote(sys.executable)} -m joinwright.cli "$@" || [ "$1 $?" = "check 1" ]; }}
"""


def name(page):
    return page.relative_to(ROOT).as_posix()


def text(page):
    return page.read_text(encoding="utf-8")


def shell_examples(page):
    """All but those that install something, or need the benchmarks' data."""
    return [
        (commands, shown)
        for commands, shown in SHELL.findall(text(page))
        if not re.search(r"pip install|\bDATA\b", commands)
    ]


def links(page):
    return re.findall(r"\]\((?!https?:)([^)\s]+)\)", CODE.sub("", text(page)))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", CODE.sub("", text(page)), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if shell_examples(page)], ids=name)
def test_shell_examples(page, scratch_folder):
    for commands, shown in shell_examples(page):
        done = subprocess.run(
            ["bash", "-c", PRELUDE + commands],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, f"{commands}\n{done.stderr}"
        printed = (done.stdout + done.stderr).splitlines()
        assert [line for line in shown.splitlines() if line not in printed] == [], printed


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    def leads_somewhere(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if not leads_somewhere(link)] == []


def test_the_readme_lists_every_page():
    listed = {link.partition("#")[0] for link in links(ROOT / "README.md")}
    assert {name(page) for page in ROOT.glob("docs/*.md")} - listed == set()
