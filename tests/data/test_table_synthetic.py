"""Tables that SMOTE filled are refused; all others keep every row."""

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import ADASYN, SMOTE, RandomOverSampler

from imbbench import Dataset, InputError
from imbbench.data.table import TableOptions, load_table
from imbbench.data.table.synthetic import refuse_synthetic
from imbbench_suites import keel, uci


def is_refused(X, y, rows):
    try:
        refuse_synthetic(Dataset("t", X.iloc[rows], y[rows]))
    except InputError:
        return True
    return False


def test_the_catalogue_passes_until_smote_balances_it():
    random, refused = np.random.default_rng(0), []
    for dataset in [*map(keel.load, keel.NAMES), *map(uci.load, uci.SETS)]:
        X, y = dataset.X, dataset.y
        balanced = np.r_[np.flatnonzero(y), random.permutation(np.flatnonzero(y == 0))[: y.sum()]]
        assert not is_refused(X, y, np.arange(len(y))), dataset.name
        assert not is_refused(X, y, balanced), dataset.name
        if (
            dataset.name in keel.NAMES
            and (X.dtypes == "float64").all()
            and X.notna().all(axis=None)
        ):
            X, y = SMOTE(k_neighbors=min(5, y.sum() - 1), random_state=0).fit_resample(X, y)
            refused.append(is_refused(X, y, random.permutation(len(y))))
    assert len(refused) > 70
    assert np.mean(refused) >= 0.9


def plain(random, rows=1_000, columns=4):
    table = pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")
    return table.assign(label=(np.arange(rows) // 50 % 5 == 0).astype(int))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("sampler", [SMOTE, ADASYN])
def test_the_refusal_names_the_evidence_and_one_flag_overrides_it(tmp_path, sampler, classes):
    table = plain(np.random.default_rng(0))
    y = table.pop("label") * (1 + table.index % (classes - 1))
    X, y = sampler(random_state=0).fit_resample(table, y)
    X.round(6).assign(label=y, id=range(len(y))).to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(InputError, match=r"of 100 rows .* between two others.*before resampling"):
        load_table(tmp_path / "t.csv")
    assert len(load_table(tmp_path / "t.csv", TableOptions(allow_synthetic=True)).y) == len(y)


def copied(random):
    table = plain(random)
    X, y = RandomOverSampler(random_state=0).fit_resample(table.iloc[:, :-1], table.label)
    return X.assign(label=y)


def stuck_sensor(random):
    table = plain(random)
    table.loc[table.label == 1, "x0":"x3"] = 9.9
    return table


def case_control(random):
    y = np.arange(1_000) % 2
    answers = random.binomial(4, np.where(y, 0.9, 0.5), (5, 1_000)).T / 2
    return pd.DataFrame(answers).add_prefix("q").assign(label=y)


def smooth_series(random):
    table = plain(random)
    return table.iloc[:, :-1].ewm(alpha=0.02).mean().ewm(alpha=0.02).mean().join(table.label)


def gaps_filled_in_one_class(random):
    table = plain(random)
    table.loc[(table.label == 1) & (table.index % 5 > 0), "x0":"x3"] = np.nan
    return table.interpolate()


def gaps_filled_by_the_clock(random):
    table = plain(random).set_axis(np.sort(random.random(1_000)))
    table.loc[random.random(1_000) < 0.6, "x0":"x3"] = np.nan
    return table.interpolate("index")


def fees_in_proportion(random):
    litres, price = random.uniform(5, 60, 1_000), random.choice(random.uniform(1, 3, 12), 1_000)
    columns = {"litres": litres, "total": litres * price, "tax": litres * price / 5}
    return pd.DataFrame(columns).assign(label=plain(random).label)


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize(
    "make",
    [
        copied,
        stuck_sensor,
        case_control,
        smooth_series,
        gaps_filled_in_one_class,
        gaps_filled_by_the_clock,
        fees_in_proportion,
    ],
)
def test_tables_without_synthetic_rows_keep_every_row(make, shuffled):
    table = make(np.random.default_rng(0))
    table = table.sample(frac=1, random_state=0) if shuffled else table
    np.testing.assert_array_equal(load_table(table).y, table.label)
