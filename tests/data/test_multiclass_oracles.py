"""Published multi-class figures that imbbench must reproduce."""

from io import StringIO

import numpy as np
import pandas as pd
import pytest
from scipy.stats import gmean
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from imbbench.data.preprocess import Preprocessor
from imbbench.data.table import load_table
from imbbench.metrics.scored import Scored
from running import command


def test_folks_accuracies_come_out_through_the_command_line(
    mirror, shared_data, tmp_path, monkeypatch
):
    """xehivs/folk. It used the fold files as they are, faults included."""
    monkeypatch.setenv("IMBBENCH_MIRROR", str(mirror))
    published = pd.read_csv(shared_data / "oracles" / "folk_multiclass_accuracy.csv", index_col=0)
    repaired = [f"multiclass-{name}" for name in published.index]
    as_filed = [
        name.replace("multiclass", "unrepaired") if name.endswith(("ecoli", "glass")) else name
        for name in repaired
    ]
    finished = command(
        "run",
        *(f"--dataset={name}" for name in {*repaired, *as_filed}),
        *("--pipeline=naive_bayes", '--pipeline=svm(gamma="auto")', "--metric=accuracy"),
        *("--folds=official", "--scale=none", "-j1", "--out", tmp_path),
    )
    assert finished.returncode == 0, finished.stderr
    table = pd.read_csv(StringIO(command("export", tmp_path).stdout))
    ours = table.pivot_table("accuracy", index="dataset", columns="pipeline")
    assert published.shape == (11, 2)
    np.testing.assert_allclose(ours.loc[as_filed], published, atol=0.0005001, rtol=0)
    # What the SVM scores once ecoli has its decimal points back.
    assert ours.loc["multiclass-ecoli"].iloc[1] == pytest.approx(0.756, abs=0.0005)


def test_multi_imbalances_tree_g_means_come_out(shared_data):
    """The ECML notebook of multi-imbalance, with our reader, preprocessing and counts."""
    published = pd.read_csv(shared_data / "oracles" / "multi_imbalance_tree_gmean.csv")
    assert len(published) == 6
    for file, rows, classes, theirs in published.itertuples(index=False):
        dataset = load_table(shared_data / "multiclass" / "multi-imbalance" / file)
        X, y = dataset.X, dataset.y
        assert (len(y), dataset.n_classes) == (rows, classes)
        ours = []
        for seed in range(10):
            for train, test in StratifiedKFold(5, shuffle=True, random_state=seed).split(X, y):
                coded = Preprocessor().fit(X.iloc[train]).transform(X)
                tree = DecisionTreeClassifier(random_state=seed).fit(coded[train], y[train])
                scores = tree.predict_proba(coded[test])
                counts = Scored(y[test], scores, scores.argmax(axis=1)).counts
                # The notebook counts a recall of zero as 0.001.
                ours.append(gmean(np.maximum(counts.hits / counts.actual, 0.001)))
        assert np.mean(ours) == pytest.approx(theirs, abs=0.00005), file
