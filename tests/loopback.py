"""A server on the loopback interface that stands in for a publisher."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from imbbench.catalogue import download


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        server.agents.append(self.headers["User-Agent"])
        body = server.files.get(self.path)
        status, retry_after = 200, None
        if server.errors:
            status, body, retry_after = server.errors.pop(0)
        elif body is None:
            status, body = server.absent
        self.send_response(status)
        self.send_header("Content-Length", len(body) + server.withheld)
        if retry_after:
            self.send_header("Retry-After", retry_after)
        if body.startswith(b"\x1f\x8b"):
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch):
    """It answers with `errors` (status, body, Retry-After) first, then from `files` by path.

    The client's pauses are recorded rather than waited for.
    """
    monkeypatch.delenv("IMBBENCH_MIRROR")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.errors, server.absent, server.withheld = {}, [], (404, b""), 0
        server.requests, server.agents, server.pauses = [], [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("IMBBENCH_OPENML_URL", server.url)
        monkeypatch.setattr(download, "time", SimpleNamespace(sleep=server.pauses.append))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
