"""Gets publishers' files: from the cache, else from the mirror or the publisher."""

import hashlib
import os
import sys
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, urlsplit
from zipfile import BadZipFile, ZipFile

from imbbench import __version__
from imbbench.errors import InputError

# Zenodo answers 403 to the User-Agent that requests sends by default.
_HEADERS = {"User-Agent": f"imbbench/{__version__}"}
_PATIENCE_SECONDS = 30
_BUSY_STATUSES, _ATTEMPTS, _LONGEST_WAIT_SECONDS = (429, 503), 4, 120
_HASH_NAMES = {"sha256": "SHA-256", "md5": "MD5"}


class Unavailable(InputError):
    """A data set's file cannot be had."""


class Damaged(Unavailable):
    """A file was found, but it is not the publisher's."""


@dataclass(frozen=True)
class RemoteFile:
    """A file that someone else publishes.

    Attributes:
        name: Its path in the cache and in a mirror.
        check: For a file whose bytes vary: raises ValueError if its content is wrong.
        packed: `url` serves an archive that holds it, so only a mirror has it on its own.
        says_busy: Reads the body of an error reply, and says whether to ask again. It may raise
            an `InputError` with the publisher's own reason.
    """

    name: str
    url: str
    sha256: str | None = None
    check: Callable[[Path], object] | None = None
    packed: bool = False
    md5: str | None = None
    says_busy: Callable[[bytes], bool] | None = None


def cache_folder() -> Path:
    """Where downloads are kept, and where a file may be put by hand."""
    import platformdirs

    folder = os.environ.get("IMBBENCH_CACHE") or platformdirs.user_cache_dir("imbbench")
    return Path(folder).expanduser()


def fetch(remote: RemoteFile) -> Path:
    """The path of a verified copy. With IMBBENCH_MIRROR set, the publisher is never asked."""
    cached = cache_folder() / remote.name
    fault = _fault(remote, cached) if cached.is_file() else None
    if cached.is_file() and not fault:
        return cached
    try:
        return _obtain(remote, cached)
    except Unavailable as error:
        cause = f"the cached copy {fault}, and {error}" if fault else error
        raise (Damaged if fault else type(error))(
            f"cannot get {remote.name}: {cause}. "
            f"Download {remote.url} and {'unpack' if remote.packed else 'save'} it as {cached}"
        ) from error


def fetch_parsed[Content](remote: RemoteFile, parse: Callable[[Path], Content]) -> Content:
    """The content of a file that has no stable hash. `parse` is its `check`."""
    parsed = cache(parse)
    return parsed(fetch(replace(remote, check=parsed)))


def zip_members(archive: Path | BytesIO) -> dict[str, bytes]:
    """A zip file's members by base name. Raises ValueError if it is cut short or corrupt."""
    try:
        with ZipFile(archive) as opened:
            return {Path(name).name: opened.read(name) for name in opened.namelist()}
    except (BadZipFile, zlib.error) as error:
        raise ValueError("is not a whole zip file") from error


def _obtain(remote: RemoteFile, cached: Path) -> Path:
    mirror = os.environ.get("IMBBENCH_MIRROR")
    if not mirror:
        if remote.packed:
            raise Unavailable("it is not in the cache")
        return _download(remote, remote.url, cached)
    if mirror.lower().startswith(("http://", "https://")):
        return _download(remote, f"{mirror.rstrip('/')}/{quote(remote.name)}", cached)
    folder = Path.from_uri(mirror) if mirror.startswith("file:") else Path(mirror).expanduser()
    copy = folder / remote.name
    if not copy.is_file():
        raise Unavailable(f"it is not in the mirror {mirror}")
    if fault := _fault(remote, copy):
        raise Damaged(f"the copy in the mirror {mirror} {fault}")
    return copy


def _fault(remote: RemoteFile, path: Path) -> str | None:
    """What is wrong with a copy, worded to follow its name."""
    try:
        if not path.stat().st_size:
            return "is empty"
        for algorithm, label in _HASH_NAMES.items():
            if pinned := getattr(remote, algorithm):
                with path.open("rb") as file:
                    found = hashlib.file_digest(file, algorithm).hexdigest()
                if found != pinned:
                    return (
                        f"has the wrong {label} ({found[:12]}…, not {pinned[:12]}…), "
                        "so it is cut short or another file"
                    )
        if remote.check:
            remote.check(path)
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    except ValueError as error:
        return str(error)
    return None


def _download(remote: RemoteFile, url: str, cached: Path) -> Path:
    """The file gets its name in one step, and only once it is verified."""
    import requests
    from filelock import FileLock

    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{cached}.lock"), TemporaryDirectory(dir=cached.parent) as folder:
            # Another process may have fetched it while this one waited.
            if not cached.is_file() or _fault(remote, cached):
                arrived = _transfer(remote, url, Path(folder) / cached.name)
                if fault := _fault(remote, arrived):
                    raise Damaged(f"the download {fault}")
                arrived.replace(cached)
    except requests.exceptions.ChunkedEncodingError as error:
        raise Damaged(f"the download from {_host(url)} was cut short") from error
    except requests.RequestException as error:
        raise Unavailable(f"no answer from {_host(url)} ({type(error).__name__})") from error
    except OSError as error:
        raise Unavailable(f"the cache cannot be written ({error.strerror})") from error
    return cached


def _transfer(remote: RemoteFile, url: str, target: Path, attempt: int = 1) -> Path:
    """A busy server is asked again after the time that it names, which pooch's retries ignore."""
    from pooch import HTTPDownloader
    from requests import HTTPError

    options = {"headers": _HEADERS, "timeout": _PATIENCE_SECONDS, "chunk_size": 1 << 16}
    try:
        HTTPDownloader(progressbar=sys.stderr.isatty(), **options)(url, target, None)
        return target
    except HTTPError as error:
        reply = error.response
        assert reply is not None
    answer = f"{_host(url)} answered {reply.status_code} {reply.reason}"
    busy = reply.status_code in _BUSY_STATUSES or (
        remote.says_busy and remote.says_busy(reply.content)
    )
    if not busy or attempt == _ATTEMPTS:
        raise Unavailable(answer)
    wait = _seconds_in(reply.headers.get("Retry-After"), otherwise=2**attempt)
    if wait > _LONGEST_WAIT_SECONDS:
        raise Unavailable(f"{answer}, and asks for a pause of {wait:,.0f} s")
    print(f"{answer}; asking again in {wait:.0f} s", file=sys.stderr)
    time.sleep(wait)
    return _transfer(remote, url, target, attempt + 1)


def _seconds_in(retry_after: str | None, otherwise: float) -> float:
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    try:
        return Retry().parse_retry_after(retry_after or "")
    except InvalidHeader:
        return otherwise


def _host(url: str) -> str:
    """The server's name, without any password that a mirror's URL holds."""
    return urlsplit(url).netloc.rpartition("@")[2]
