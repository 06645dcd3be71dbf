import csv
from functools import cache
from itertools import product

import numpy as np
import pytest

import imbbench
import imbbench_suites
from imbbench.catalogue.download import Unavailable, zip_members
from imbbench.data.table.formats.arff import read_arff
from imbbench.plugins.loading import load_registry
from imbbench.runner.planning.prepare import load
from imbbench.runner.planning.selection import find_suite, source_named
from imbbench.spec.needs import two_class_step
from imbbench.spec.parse import parse
from imbbench_suites.keel_folds import as_numbers, fold_tables, own_numbers
from imbbench_suites.keel_names import MULTICLASS

REGISTRY = imbbench.Registry()
imbbench_suites.imbbench_register(REGISTRY)
OFFLINE = "autos balance contraceptive ecoli glass lymphography new-thyroid yeast"


@pytest.fixture
def mirrored(mirror, monkeypatch):
    monkeypatch.setenv("IMBBENCH_MIRROR", str(mirror))
    return mirror


@cache
def with_folds(name):
    return load(source_named(name, REGISTRY), official=True)


def sorted_rows(rows):
    return rows[np.lexsort(rows.T)]


def test_eight_sets_need_no_download():
    for name in OFFLINE.split():
        assert source_named(f"multiclass-{name}", REGISTRY).load().n_classes > 2


@pytest.mark.parametrize("name", MULTICLASS)
def test_sets_have_the_rows_of_keels_tables_and_folds(mirrored, shared_data, name):
    dataset, folds = with_folds(f"multiclass-{name}")
    with (shared_data / "multiclass" / "multiclass.tsv").open(encoding="utf-8") as file:
        facts = next(row for row in csv.DictReader(file, delimiter="\t") if row["name"] == name)
    counts = np.bincount(dataset.y)
    keys = ("rows", "features", "classes", "smallest_class", "largest_class")
    found = (*dataset.X.shape, len(counts), counts.min(), counts.max())
    assert found == tuple(int(facts[key]) for key in keys)
    assert sum(len(set(dataset.y[test])) < len(counts) for _, test in folds) == int(
        facts["test_folds_lacking_a_class"]
    )
    rows = own_numbers(dataset)
    tested = np.sort(np.concatenate([test for _, test in folds]))
    np.testing.assert_array_equal(tested, np.flatnonzero(dataset.X.notna().all(axis=1)))
    if name in OFFLINE.split():
        table = read_arff(zip_members(mirrored / f"{name}.zip")[f"{name}.dat"].decode())
        np.testing.assert_array_equal(sorted_rows(rows), sorted_rows(as_numbers(table, dataset)))
    if facts["folds_hold_the_same_rows"] == "yes":
        tables = fold_tables(mirrored / f"{name}-5-fold.zip", "tra")
        for (train, _), table in zip(folds, tables, strict=True):
            theirs = as_numbers(table, dataset)
            np.testing.assert_array_equal(sorted_rows(rows[train]), sorted_rows(theirs))


@pytest.mark.parametrize("name", ["ecoli", "glass"])
def test_repairs_change_the_values_and_keep_the_folds(mirrored, name):
    true, folds = with_folds(f"multiclass-{name}")
    filed, filed_folds = with_folds(f"unrepaired-{name}")
    assert not true.X.equals(filed.X)
    np.testing.assert_equal(folds, filed_folds)
    tables = fold_tables(mirrored / f"{name}-5-fold.zip", "tra")
    for (train, _), table in zip(folds, tables, strict=True):
        ours, theirs = own_numbers(filed)[train], as_numbers(table, filed)
        np.testing.assert_array_equal(sorted_rows(ours), sorted_rows(theirs))


@pytest.mark.parametrize("name", ["glass", "wine"])
def test_another_sets_files_are_refused(mirror, tmp_path, monkeypatch, name):
    monkeypatch.setenv("IMBBENCH_MIRROR", str(tmp_path))
    (tmp_path / "wine.zip").write_bytes((mirror / "yeast.zip").read_bytes())
    (tmp_path / "glass-5-fold.zip").write_bytes((mirror / "glass1-5-fold.zip").read_bytes())
    with pytest.raises(imbbench.InputError, match=r"does not (partition|hold)") as caught:
        load(source_named(f"multiclass-{name}", REGISTRY), official=True)
    assert isinstance(caught.value.__cause__, Unavailable)


@pytest.mark.parametrize("suite", ["keel-multiclass", "climb"])
def test_grids_for_many_classes_hold_no_two_class_method(suite):
    registry = load_registry(())
    for entry in find_suite(suite, registry).grids["full"]:
        for steps in product(entry.samplers or ["none"], entry.classifiers):
            assert two_class_step(parse("+".join(steps), registry)) is None
