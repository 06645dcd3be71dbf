import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from imbbench.catalogue.download import RemoteFile, Unavailable, fetch, zip_members

CONTENT = b"a,b\n" + b"1,2\n" * 50_000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body = self.server.files.get(self.path)
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", len(body) + self.server.withheld)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """Stands in for a publisher, on the loopback interface."""
    monkeypatch.delenv("IMBBENCH_MIRROR")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests, server.withheld = {"/t.csv": CONTENT}, [], 0
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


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
