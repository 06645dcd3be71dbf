"""The manual's page, on the transactions that it speaks of."""

import re
import shlex
from pathlib import Path

import pandas as pd

import imbbench
from running import command

PAGE = Path(__file__).parents[2] / "docs" / "model.md"


def test_the_page_leads_to_alerts_at_the_promised_rate(shared_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [source] = (shared_data / "handbook").glob("*.parquet")
    Path("transactions.parquet").write_bytes(source.read_bytes())
    split, shell, _ = re.findall(
        r"^```(?:python|sh)\n(.*?)^```", PAGE.read_text("utf-8"), re.M | re.S
    )
    exec(split, {})
    for line in shell.splitlines():
        words, _, file = line.partition(" > ")
        done = command(*shlex.split(words)[1:])
        assert done.returncode == 0, done.stderr
        Path(file or "printed").write_text(done.stdout, "utf-8")
    week, alerts = pd.read_parquet("next_week.parquet"), pd.read_csv("alerts.csv")
    honest = week["TX_FRAUD"].to_numpy() == 0
    assert list(alerts["TRANSACTION_ID"]) == list(week["TRANSACTION_ID"])
    results, first = imbbench.load("cards"), imbbench.load_model("cards.imbbench").card.pipeline
    [other] = results.pipelines.keys() - {first}
    for predictions in (
        alerts["prediction"],
        results.fit(other, operate_at="fpr=0.01").predict(week),
    ):
        assert 0.005 <= predictions[honest].mean() <= 0.015
    assert "TX_AMOUNT" in Path("cards.html").read_text("utf-8")
