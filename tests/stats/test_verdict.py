import numpy as np
import pandas as pd

from imbbench.analysis.verdict import summary
from simulated_results import failing, simulate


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
