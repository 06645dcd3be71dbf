"""Runs the `sh` and `python` examples of the README and the manual, and follows their links."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from imbbench.cli import main
from imbbench_suites import keel
from running import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python|toml|csv)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SAVED_AS = {"toml": "churn.toml", "csv": "errors.csv", "python": "halve.py"}


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """The files that the examples suppose a reader has."""
    folder, data = tmp_path_factory.mktemp("desk"), keel.load("glass4")
    frame = data.X.assign(defaulted=data.y)
    frame.assign(closed_on=data.y).to_csv(folder / "loans.csv", index=False)
    data.X.assign(churned=data.y, closing_date=1).to_csv(folder / "north.csv", index=False)
    data.X.assign(status=["left" if y else "stayed" for y in data.y]).to_parquet(
        folder / "south.parquet"
    )
    lists = {"samplers": "none,smote", "classifiers": "xgboost,knn"}
    run(folder / "results", datasets=["glass4", "haberman"], **lists)
    return folder, {"frame": frame, "X": data.X.to_numpy(), "y": data.y}


def commands(block):
    for line in re.split(r"\n|&&", block):
        words = shlex.split(line.partition(" > ")[0], comments=True)
        if words and words[0] == "imbbench":
            # A whole grid or suite takes minutes; planning it checks all that the line says.
            is_long = words[1] == "run" and "--classifier" not in words
            yield [word for word in words if word != "--open"] + ["--dry-run"] * is_long


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_the_examples_run(page, desk, tmp_path, monkeypatch, request):
    text = page.read_text()
    if "--dataset bank_marketing" in text:
        monkeypatch.setenv("IMBBENCH_MIRROR", str(request.getfixturevalue("mirror")))
    monkeypatch.chdir(shutil.copytree(desk[0], tmp_path / "desk"))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    # tests/model/test_handbook.py runs the part that needs the handbook's transactions.
    text = text.partition("## Against what is in use")[2] or text
    blocks, names = BLOCK.findall(text), dict(desk[1])
    for language, block in blocks:
        if language in SAVED_AS:
            Path(SAVED_AS[language]).write_text(block)
    for language, block in blocks:
        if language == "python":
            exec(block, names)
        command = "study" if "[[claims]]" in block else "run --suite"
        command = "run --config" if "[run]" in block else command
        shell = f"imbbench {command} churn.toml" if language == "toml" else block
        for words in commands(shell) if language in ("sh", "toml") else ():
            monkeypatch.setattr(sys, "argv", words)
            with pytest.raises(SystemExit) as exit:
                main()
            assert exit.value.code == 0, words


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
