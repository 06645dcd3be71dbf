import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from hashlib import sha256

import pytest

import imbbench
from imbbench.catalogue.download import RemoteFile, Unavailable, fetch, zip_members
from loopback import serving

CONTENT = b"a,b\n" + b"1,2\n" * 50_000


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as server:
        server.files["/t.csv"] = CONTENT
        yield server


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("IMBBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def remote(server):
    return RemoteFile("t.csv", f"{server.url}/t.csv", sha256(CONTENT).hexdigest())


def refusal(remote, cache):
    """The message, which must be one line that says how to do it by hand."""
    with pytest.raises(Unavailable) as caught:
        fetch(remote)
    message = str(caught.value)
    assert "\n" not in message
    assert remote.url in message
    assert str(cache / remote.name) in message
    return message


def test_a_file_is_downloaded_once_however_many_ask_at_once(server, remote, cache):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(fetch, [remote] * 8)) == {cache / "t.csv"}
    assert (cache / "t.csv").read_bytes() == CONTENT
    assert server.requests == ["/t.csv"]


@pytest.mark.parametrize(
    ("body", "withheld", "cause"),
    [
        (CONTENT[:1000], 500, "cut short"),
        (CONTENT[:1000], 0, "wrong SHA-256"),
        (b"", 0, "is empty"),
        (None, 0, "404"),
    ],
    ids=["broken-off", "wrong-hash", "empty", "absent"],
)
def test_a_bad_download_leaves_nothing_behind(server, remote, cache, body, withheld, cause):
    server.files["/t.csv"], server.withheld = body, withheld
    assert cause in refusal(remote, cache)
    assert [path for path in cache.iterdir() if path.suffix != ".lock"] == []
    server.files["/t.csv"], server.withheld = CONTENT, 0
    assert fetch(remote).read_bytes() == CONTENT


def test_a_file_without_a_hash_is_checked_before_it_is_cached(remote, cache):
    assert "not a whole zip" in refusal(replace(remote, sha256=None, check=zip_members), cache)
    assert not (cache / "t.csv").exists()


def test_a_damaged_cached_copy_is_replaced_but_not_before_there_is_a_good_one(
    server, remote, cache
):
    cache.mkdir()
    (cache / "t.csv").write_bytes(CONTENT[:99])
    del server.files["/t.csv"]
    assert "the cached copy has the wrong SHA-256" in refusal(remote, cache)
    assert (cache / "t.csv").read_bytes() == CONTENT[:99]
    server.files["/t.csv"] = CONTENT
    assert fetch(remote).read_bytes() == CONTENT


def test_a_file_put_in_the_cache_by_hand_is_used(server, remote, cache):
    cache.mkdir()
    (cache / "t.csv").write_bytes(CONTENT)
    assert fetch(remote) == cache / "t.csv"
    assert server.requests == []


@pytest.mark.parametrize("as_url", [False, True])
def test_a_folder_mirror_never_falls_through(server, remote, cache, tmp_path, monkeypatch, as_url):
    monkeypatch.setenv("IMBBENCH_MIRROR", tmp_path.as_uri() if as_url else str(tmp_path))
    assert "not in the mirror" in refusal(remote, cache)
    (tmp_path / "t.csv").write_bytes(CONTENT[:-1])
    assert "wrong SHA-256" in refusal(remote, cache)
    (tmp_path / "t.csv").write_bytes(CONTENT)
    assert fetch(remote) == tmp_path / "t.csv"
    assert server.requests == []


def test_a_url_mirror_never_falls_through(server, remote, cache, monkeypatch):
    monkeypatch.setenv("IMBBENCH_MIRROR", f"{server.url}/mirror/")
    assert "404" in refusal(remote, cache)
    server.files["/mirror/t.csv"] = CONTENT
    assert fetch(remote).read_bytes() == CONTENT
    assert server.requests == ["/mirror/t.csv"] * 2


def test_a_cache_that_cannot_be_written_is_named(remote, cache):
    cache.write_text("a file where the folder should be")
    assert "cache cannot be written" in refusal(remote, cache)


def test_a_download_names_imbbench_as_its_agent(server, remote):
    fetch(remote)
    assert server.agents == [f"imbbench/{imbbench.__version__}"]


def test_a_busy_server_is_asked_again_after_the_pause_that_it_names(server, remote):
    server.errors = [(429, b"", "7"), (503, b"", None)]
    assert fetch(remote).read_bytes() == CONTENT
    assert server.pauses == [7, 4]


@pytest.mark.parametrize(
    ("error", "asked", "cause"),
    [((429, b"", "1"), 4, "429"), ((429, b"", "3600"), 1, "3,600 s"), ((403, b"", "1"), 1, "403")],
)
def test_a_server_that_keeps_refusing_is_left_alone(server, remote, cache, error, asked, cause):
    server.errors = [error] * 9
    assert cause in refusal(remote, cache)
    assert len(server.requests) == asked


def test_a_terminal_shows_a_downloads_progress(remote, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert fetch(remote).read_bytes() == CONTENT
    assert "100%" in capsys.readouterr().err
