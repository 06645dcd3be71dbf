import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from imbbench import InputError
from imbbench.analysis import baseline
from imbbench.analysis.compare import compare
from imbbench.analysis.scores import read_scores
from imbbench.analysis.standings import standings
from imbbench.analysis.verdict import summary, summary_html
from imbbench.analysis.winner import winner
from imbbench.metrics.info import MetricInfo
from imbbench.store.results import HeldOutScore
from simulated_results import described, failing, simulate, with_baseline, without


def sentences(*arguments, **options):
    return " ".join(summary(*arguments, **options).split())


def test_one_data_set_names_the_ties_and_takes_none_for_equality():
    skills = {
        "knn": 0.3,
        "svm": 0.699,
        "tuned_threshold(knn)": 0.5,
        "smote+knn": 0.4,
        "forest": 0.71,
    }
    text = sentences(simulate(skills, 1))
    assert "forest has the best mean average_precision over 5 folds" in text
    assert "corrected t-test" in text
    assert "Tied with the best: svm." in text
    assert "No cheaper pipeline is probably within 0.01 of the best" in text
    assert "resampling did not significantly beat a tuned threshold" in text
    assert "The best of 5 scores is optimistic" in text


def test_resampling_that_wins_is_said_to_win():
    text = sentences(simulate({"tuned_threshold(knn)": 0.5, "smote+knn": 0.7, "enn+knn": 0.3}, 1))
    assert "significantly beat a tuned threshold on the same classifier in 1 of 2 pairs" in text


def test_without_a_tuned_threshold_it_says_what_to_add():
    assert "tuned_threshold(knn)" in sentences(simulate({"knn": 0.5, "smote+knn": 0.7}, 1))


def test_the_printed_lines_fit_the_winner():
    text = summary(simulate({"naive_bayes": 0.5, "smote+knn": 0.7}, 1))
    assert "imbbench.pipeline('smote+knn', seed=7, scale='minmax')" in text
    y = np.arange(60) // 50
    names = {"X": pd.DataFrame({"size": y + np.linspace(0, 0.1, 60)}), "y": y}
    exec(text[text.index("import imbbench") :], names)
    assert names["model"].predict(names["X"]).tolist() == y.tolist()


def test_the_top_shows_f1_and_failures_and_counts_the_rest():
    results = simulate({"knn": 0.3, "svm": 0.5, "forest": 0.9}, 12)
    text = sentences(failing(results, "pipeline == 'forest' and fold == 0"), top=2)
    assert "average_precision f1 fit time failed" in text
    assert "although 20.0% of its fits failed" in text
    assert "1 more not shown" in text
    assert "significantly better than all 2 others" in text


def test_f1_settles_a_dead_heat():
    results = simulate({"knn": 0.5, "tuned_threshold(knn)": 0.7}, 1)
    results.table["average_precision"] = 0.5
    assert "imbbench.pipeline('tuned_threshold(knn)'" in summary(results)


def test_a_newcomer_is_shown_wherever_it_ranks():
    results = simulate({"mine": 0.3, "svm": 0.5, "forest": 0.9}, 12)
    assert "3 mine" not in sentences(results, top=1)
    assert "3 mine" in sentences(results, top=1, also=["mine"])


def test_cautions_come_first_and_on_one_line():
    caution = f"{'x' * 85} gives --drop refund,code away."
    results = described(simulate({"knn": 0.5, "svm": 0.7}, 1), cautions=(caution,))
    for text in (summary(results), repr(compare(results))):
        assert text.splitlines()[0] == caution


@pytest.mark.parametrize("sets", [1, 12])
def test_a_cheaper_pipeline_is_recommended_only_if_it_is_probably_close(sets):
    skills = {"bayes": 0.6, "svm": 0.6995, "forest": 0.7, "slow": 0.701}
    assert "of the best is svm" in sentences(simulate(skills, sets, noise=0.0003))
    noisy = simulate({"bayes": 0.6, "forest": 0.7}, sets, noise=0.6)
    assert compare(noisy).ranking["tied_with_best"].all()
    assert "of the best is" not in sentences(noisy)


def test_the_constant_predictor_is_not_close_where_there_is_little_to_gain():
    results = simulate({"constant": 0.99, "forest": 0.995}, 1, noise=1e-5)
    results = replace(results, folds=results.folds.assign(accuracy=0.99))
    assert "No cheaper pipeline" in sentences(results, "accuracy")


@pytest.mark.parametrize("sets", [1, 12])
def test_a_pipeline_that_always_failed_neither_ties_nor_wins(sets):
    # It takes the worst value of each fold, which here is the only other one.
    results = simulate({"broken": 0.9, "weak": 0.05}, sets, noise=0.001)
    results.table.loc[results.table["pipeline"] == "weak", "f1"] = 0
    results = failing(results, "pipeline == 'broken'")
    assert winner(results) == "weak"
    assert compare(results).ranking["tied_with_best"].to_dict() == {"weak": True, "broken": False}
    text = sentences(results)
    assert "weak has the best" in text and "Every fit of broken failed" in text
    assert "Tied" not in text and "'broken'" not in text


def test_when_every_fit_failed_there_is_no_winner():
    results = failing(simulate({"knn": 0.5, "svm": 0.7}, 1), "fold >= 0")
    assert "To fit" not in summary(results)
    with pytest.raises(InputError, match="no winner"):
        winner(results)


def test_the_gain_over_the_baseline_has_bonferronis_interval():
    results = with_baseline(simulate({"knn": 0.5, "svm": 0.5, "forest": 0.7}, 1), "knn")
    folds = results.table.pivot_table("average_precision", "fold", "pipeline")
    gain = folds["forest"] - folds["knn"]
    half = stats.t.ppf(1 - 0.025 / 2, 4) * np.sqrt((1 / 5 + 1 / 4) * gain.var())
    text = sentences(results, top=1)
    assert "1 of 2 pipelines beats the baseline, knn" in text
    assert f"{gain.mean() - half:+.3f} to {gain.mean() + half:+.3f}, allowing for its" in text


def test_the_best_of_many_equals_seldom_beats_the_baseline():
    results = with_baseline(simulate({f"m{n}": 0.5 for n in range(30)}, 1), "m0")
    scores, random = read_scores(results)["f1"], np.random.default_rng(0)
    alarms = 0
    for folds in random.normal(size=(300, 5, 30)):
        table = standings(replace(scores, folds={"set00": folds}, means=folds.mean(0)[None]))
        alarms += not baseline.finding(results, table).startswith("Nothing")
    assert alarms <= 0.05 * 300


def test_a_baseline_column_can_lead_but_is_never_the_one_to_fit():
    results = with_baseline(simulate({"old": 0.9, "knn": 0.5}, 1), "old", stored=True)
    assert winner(results) == "knn"
    text = sentences(results)
    assert "Nothing is shown to beat the baseline, old" in text and "pipeline('knn'" in text


def test_held_out_scores_and_the_analysts_measures_are_shown():
    results = simulate({"knn": 0.5, "svm": 0.7}, 1)
    results.table["money_saved"] = np.where(results.table["pipeline"] == "svm", 1234567.0, 5.0)
    results = replace(
        results,
        metrics={**results.metrics, "money_saved": MetricInfo("money_saved", "")},
        held_out=(
            HeldOutScore("set00", "svm", "f1", 0.61, 0.52, 0.73),
            HeldOutScore("set00", "svm", "f1", 0.1, -0.02, 0.2, against="knn"),
        ),
    )
    assert "f1 0.610 (0.520 to 0.730) +0.100 (-0.020 to +0.200)" in sentences(results)
    for text in (summary(results), summary_html(results), repr(compare(results))):
        assert "money_saved" in text and "1,234,567" in text


def test_one_fold_gives_a_winner_and_claims_no_test():
    results = without(simulate({"knn": 0.5, "smote+knn": 0.7}, 1), "fold > 0")
    results = with_baseline(replace(results, folds=results.folds[:1]), "knn")
    assert "pipeline('smote+knn'" in summary(results)
    for text in (sentences(results), " ".join(repr(compare(results)).split())):
        assert "One fold gives no test" in text and "no interval" in text
        assert "nan" not in text and "Tied" not in text and "*" not in text


def test_a_threshold_wrapper_is_known_by_its_role():
    results = simulate({"cut(knn)": 0.5, "smote+knn": 0.7}, 1)
    assert "cannot say whether resampling" in sentences(results)
    results.methods["cut"] = replace(results.methods["cut"], role="threshold")
    assert "resampling significantly beat a tuned threshold" in sentences(results)
    many = described(simulate({"knn": 0.5, "smote+knn": 0.7}, 1), classes=("a", "b", "c"))
    assert "threshold" not in sentences(many)


def test_stored_results_are_fitted_from_their_folder_and_run():
    results = simulate({"knn": 0.5, "min_risk(knn)": 0.7}, 1)
    results = replace(results, folder=Path("my runs"), runs=(replace(results.runs[0], number=2),))
    command, *_, loading, fitting = summary(results).partition("winner:\n\n")[2].splitlines()
    assert shlex.split(command) == [
        *("imbbench", "fit", "my runs", "--model", "model.imbbench"),
        *("--pipeline", "min_risk(knn)", "--run", "2"),
    ]
    assert loading == "results = imbbench.load('my runs', run=2)"
    assert fitting == "model = results.fit(pipeline='min_risk(knn)')"


def test_a_verdict_imports_neither_matplotlib_nor_scipy_stats():
    code = (
        "import sys, simulated_results; from imbbench.analysis.verdict import summary;"
        "[summary(simulated_results.simulate({'a': 0.5, 'b': 0.6, 'c': 0.7}, n)) for n in (1, 12)];"
        "sys.exit(bool({'matplotlib', 'scipy.stats'} & sys.modules.keys()))"
    )
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[1], check=True)
