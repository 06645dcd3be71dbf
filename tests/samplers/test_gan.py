import sys
from runpy import run_path

import numpy as np
import pytest

from imbbench_methods.samplers import gan
from imbbench_methods.samplers.gan import GanGenerator, GANOversampler
from sampler_inputs import blobs, new_rows, resample, sampler


@pytest.mark.parametrize("seed", [0, 21, 22])
def test_it_learns_two_correlated_clusters(seed):
    pytest.importorskip("torch")
    rng = np.random.default_rng(seed)
    side = rng.choice([-1, 1], size=(400, 1))
    minority = side * [4, 0] + [10, -5] + rng.multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], 400)
    rows = GanGenerator().fit(minority, np.ones(400, dtype=bool), rng).draw(5000, rng)
    assert (abs(rows.mean(axis=0) - minority.mean(axis=0)) < 0.1 * minority.std(axis=0)).all()
    assert np.corrcoef(rows.T)[0, 1] == pytest.approx(np.corrcoef(minority.T)[0, 1], abs=0.1)
    assert np.mean(abs(rows[:, 0] - 10) < 1) < 0.08
    for sign in (-1, 1):
        made, real = (part[sign * (part[:, 0] - 10) > 1] for part in (rows, minority))
        assert len(made) / len(rows) == pytest.approx(len(real) / 400, abs=0.06)
        np.testing.assert_allclose(made.mean(axis=0), real.mean(axis=0), atol=0.35)
        # Truly 0.8; the few rows that bridge the clusters pull it down.
        assert np.corrcoef(made.T)[0, 1] > 0.5


def test_it_balances_inside_the_minoritys_range_and_copies_constant_columns():
    X, y = blobs()
    X[y == 1, 2] = 0.1
    rows = new_rows(sampler("gan", n_steps=30), X, y)
    assert rows.shape == (170, 3)
    assert (rows >= X[y == 1].min(axis=0)).all() and (rows <= X[y == 1].max(axis=0)).all()
    assert len(np.unique(rows[:, 0])) > 100


def test_the_majoritys_values_play_no_part():
    X, y = blobs()
    moved = np.where(y[:, None] == 0, X * 9 + 1, X)
    np.testing.assert_array_equal(
        new_rows(sampler("gan"), X, y), new_rows(sampler("gan"), moved, y)
    )


def test_under_five_minority_rows_are_copied():
    X, y = blobs(minority=4)
    X_out, y_out, notes = resample(GANOversampler(random_state=0), X, y)
    assert y_out.sum() == 200
    assert len(np.unique(X_out[y_out == 1], axis=0)) == 4
    assert "copied" in notes


def test_importing_the_sampler_does_not_need_torch(monkeypatch):
    for name in ("torch", "imbbench_methods.samplers.gan_training"):
        monkeypatch.setitem(sys.modules, name, None)
    assert "GANOversampler" in run_path(gan.__file__)
