"""OpenML's sets, from a loopback server that replays the service's recorded replies."""

import csv
import gzip
import json
import lzma
import shutil
from hashlib import md5
from pathlib import Path
from urllib.parse import urlsplit
from xml.etree import ElementTree

import numpy as np
import pytest
import sklearn

import imbbench
import imbbench_suites
from imbbench.catalogue.suite import read_suite
from imbbench.cli import browse
from imbbench.runner.planning.request import Request
from imbbench.runner.planning.selection import requested_suite, select, source_named
from imbbench_suites import climb_sets
from loopback import serving

REGISTRY = imbbench.Registry()
imbbench_suites.imbbench_register(REGISTRY)
RECORDED = Path(sklearn.__file__).parent / "datasets/tests/data/openml"
API = "/api/v1/json"


def error(code, message):
    return json.dumps({"error": {"code": str(code), "message": message}}).encode()


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("IMBBENCH_CACHE", str(tmp_path / "cache"))
    with serving(monkeypatch) as server:
        server.absent = (412, error(111, "Unknown dataset"))
        yield server


def publish(server, facts, content):
    server.files[f"{API}/data/{facts['id']}"] = json.dumps({"data_set_description": facts}).encode()
    server.files[urlsplit(facts["url"]).path] = content


def replay(server, number, **changes):
    """One of the sets that scikit-learn's tests recorded. Its file is served gzipped."""
    folder = RECORDED / f"id_{number}"
    reply = json.loads(gzip.decompress((folder / f"api-v1-jd-{number}.json.gz").read_bytes()))
    content = next(folder.glob("*.arff.gz")).read_bytes()
    publish(server, reply["data_set_description"] | changes, content)


def load(name):
    return source_named(name, REGISTRY).load()


def selected(**options):
    request = Request.of(**options)
    return select(request, requested_suite(request, REGISTRY), REGISTRY)


def refusal(name):
    with pytest.raises(imbbench.InputError) as caught:
        load(name)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def description(folder, number):
    if (path := folder / f"{number}_description.json").exists():
        return json.loads(path.read_bytes())["data_set_description"]
    facts = {}
    for element in ElementTree.parse(folder / f"{number}_description.xml").getroot():
        facts.setdefault(element.tag.partition("}")[2], []).append(element.text)
    return {key: values[0] if len(values) == 1 else values for key, values in facts.items()}


@pytest.mark.parametrize(
    ("number", "shape", "classes", "smallest"),
    [
        (31, (1000, 20), 2, 300),
        (181, (1484, 8), 10, 5),
        (1049, (1458, 37), 2, 178),
        (1068, (1109, 21), 2, 77),
        (1464, (748, 4), 2, 178),
        (1487, (2534, 72), 2, 160),
        (6332, (540, 37), 2, 228),
        (40983, (4839, 5), 2, 261),
    ],
)
def test_sets_have_their_described_counts(server, shared_data, number, shape, classes, smallest):
    folder = shared_data / "openml"
    content = lzma.decompress(next(folder.glob(f"{number}_*.xz")).read_bytes())
    publish(server, description(folder, number), content)
    in_climb = [f"climb-{s.name}" for s in climb_sets.SETS if s.number == number]
    for name in (f"openml:{number}", *in_climb):
        dataset = load(name)
        assert (dataset.X.shape, dataset.n_classes) == (shape, classes)
        assert np.bincount(dataset.y).min() == smallest
        assert classes > 2 or dataset.y.sum() == smallest
        assert {str(kind) for kind in dataset.X.dtypes} <= {"float64", "category"}
    assert len(server.requests) == 2


def test_climb_is_the_published_list(shared_data):
    with (shared_data / "openml" / "climb.tsv").open(encoding="utf-8") as file:
        published = {int(row["openml_id"]): row for row in csv.DictReader(file, delimiter="\t")}
    entries = [REGISTRY.datasets[n] for n in read_suite(REGISTRY.suites["climb"].path).datasets]
    assert [entry.arguments["number"] for entry in entries] == list(published)
    for entry in entries:
        if twin := published[entry.arguments["number"]]["same_source_as"]:
            assert entry.family == (REGISTRY.datasets[twin].family or twin)


@pytest.mark.parametrize(
    ("number", "changes", "columns", "left_out"),
    [
        (62, {}, 16, {"animal"}),
        (1119, {}, 14, {"ID"}),
        (61, {"ignore_attribute": '"sepallength","petalwidth"'}, 2, {"sepallength", "petalwidth"}),
    ],
)
def test_ignored_and_row_id_columns_are_left_out(server, number, changes, columns, left_out):
    replay(server, number, **changes)
    X = load(f"openml:{number}").X
    assert X.shape[1] == columns
    assert not left_out & set(X)


def test_the_target_need_not_be_the_last_column(server):
    replay(server, 42585)
    dataset = load("openml:42585")
    assert dataset.classes == ("Adelie", "Chinstrap", "Gentoo")
    assert np.bincount(dataset.y).tolist() == [152, 68, 124]


def test_unlabelled_rows_are_left_out(server):
    replay(server, 40945, default_target_attribute="embarked")
    dataset = load("openml:40945")
    assert len(dataset.y) == len(dataset.X) == 1307
    assert sorted(set(range(1309)) - set(dataset.rows)) == [168, 284]


def test_a_sparse_file_reads_as_scikit_learns_parser_reads_it(server):
    from sklearn.externals import _arff

    replay(server, 292)
    text = gzip.decompress(next((RECORDED / "id_292").glob("*.arff.gz")).read_bytes()).decode()
    theirs = np.array(_arff.loads(text)["data"], dtype=float)
    dataset = load("openml:292")
    np.testing.assert_array_equal(dataset.X, theirs[:, 1:])
    np.testing.assert_array_equal(dataset.y, theirs[:, 0] == float(dataset.positive))


def test_dates_and_numbers_declared_as_strings_are_numbers(server):
    content = b"@attribute a string\n@attribute b string\n@attribute day date\n"
    content += b"@attribute y integer\n@data\n1.5,u,1970-01-02,0\n' ',2,?,0\n30,u,1970-01-01,1\n"
    facts = {"id": 7, "name": "n", "url": f"{server.url}/7", "default_target_attribute": "y"}
    publish(server, facts | {"md5_checksum": md5(content).hexdigest()}, content)
    dataset = load("openml:7")
    np.testing.assert_array_equal(dataset.X["a"], [1.5, np.nan, 30])
    np.testing.assert_array_equal(dataset.X["day"], [86_400, np.nan, 0])
    assert (dataset.X["b"].dtype, dataset.positive) == ("category", "1")


@pytest.mark.parametrize(
    ("number", "changes", "cause"),
    [
        (42074, {}, "has no default target"),
        (40589, {}, "has several targets"),
        (561, {}, "no classification task"),
        (40945, {"default_target_attribute": "name"}, "no classification task"),
        (61, {"default_target_attribute": "absent"}, "a target that its file lacks"),
        (61, {"md5_checksum": "0" * 32}, "wrong MD5"),
    ],
)
def test_sets_that_cannot_be_used_get_one_line(server, number, changes, cause):
    replay(server, number, **changes)
    assert cause in refusal(f"openml:{number}")


def test_errors_of_the_service_get_one_line_and_are_not_cached(server, tmp_path):
    assert "data set 61: Unknown dataset (error 111)" in refusal("openml:61")
    assert "go by number" in refusal("openml:iris")
    server.files[f"{API}/data/61"] = b"<html>Down for maintenance</html>"
    assert "is not OpenML's description of a data set" in refusal("openml:61")
    assert len(server.requests) == 2
    assert not list((tmp_path / "cache").rglob("*.json"))


def test_a_busy_database_is_asked_again(server):
    replay(server, 61)
    server.errors = [(412, error(107, "Database connection error"), None)]
    assert load("openml:61").n_classes == 3
    assert server.pauses == [2]


def test_a_cache_serves_as_a_mirror(server, tmp_path, monkeypatch):
    replay(server, 61)
    first = load("openml:61")
    shutil.move(tmp_path / "cache", tmp_path / "mirror")
    monkeypatch.setenv("IMBBENCH_MIRROR", str(tmp_path / "mirror"))
    assert load("openml:61").X.equals(first.X)
    assert "not in the mirror" in refusal("openml:62")
    assert len(server.requests) == 2


def test_a_suite_by_number(server, capsys):
    for number in (61, 3):
        replay(server, number)
    study = {"study": {"data": {"data_id": ["61", "3", "554"]}}}
    server.files[f"{API}/study/99"] = json.dumps(study).encode()
    sources = selected(suite="openml:99", exclude="openml:554")
    assert [(s.name, s.suite) for s in sources] == [(f"openml:{n}", "openml:99") for n in (3, 61)]
    browse.fetch("openml:99", suite=True, exclude=["openml:55*"])
    browse.show("openml:99", suite=True)
    browse.show("openml:61")
    shown = capsys.readouterr().out
    assert "openml:3: 3,196 rows, 1,527 positive\nopenml:61: 150 rows, 3 classes" in shown
    assert "Data sets: openml:61, openml:3, openml:554" in shown
    assert "openml:61 (dataset): OpenML's iris, version 1" in shown
    server.absent = (412, error(601, "Study does not exist"))
    with pytest.raises(imbbench.InputError, match="suite 5: Study does not exist"):
        selected(suite="openml:5")
