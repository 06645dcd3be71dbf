"""Gets publishers' files: from the cache, else from the mirror or the publisher."""

import os
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname
from zipfile import BadZipFile, ZipFile

import platformdirs
import pooch
import requests
from filelock import FileLock
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from imbbench.errors import InputError

_PATIENCE_SECONDS = 30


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
    """

    name: str
    url: str
    sha256: str | None = None
    check: Callable[[Path], object] | None = None
    packed: bool = False


def cache_folder() -> Path:
    """Where downloads are kept, and where a file may be put by hand."""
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
    folder = url2pathname(urlsplit(mirror).path) if mirror.startswith("file:") else mirror
    copy = Path(folder).expanduser() / remote.name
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
        if remote.sha256 and (found := pooch.file_hash(str(path))) != remote.sha256:
            return (
                f"has the wrong SHA-256 ({found[:12]}…, not {remote.sha256[:12]}…), "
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

    def verified(url: str, temporary: str, _: object) -> None:
        _stream(url, Path(temporary), remote.name)
        if fault := _fault(remote, Path(temporary)):
            raise Damaged(f"the download {fault}")

    pooch.get_logger().setLevel("WARNING")
    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{cached}.lock"):
            # Another process may have fetched it while this one waited.
            if cached.is_file() and not _fault(remote, cached):
                return cached
            with TemporaryDirectory(dir=cached.parent) as folder:
                Path(pooch.retrieve(url, None, "file", folder, downloader=verified)).replace(cached)
    except requests.exceptions.ChunkedEncodingError as error:
        raise Damaged(f"the download from {_host(url)} was cut short") from error
    except requests.RequestException as error:
        raise Unavailable(f"no answer from {_host(url)} ({type(error).__name__})") from error
    except OSError as error:
        raise Unavailable(f"the cache cannot be written ({error.strerror})") from error
    return cached


def _stream(url: str, target: Path, label: str) -> None:
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with requests.get(url, stream=True, timeout=_PATIENCE_SECONDS) as response:
        if not response.ok:
            raise Unavailable(f"{_host(url)} answered {response.status_code} {response.reason}")
        size = int(response.headers.get("content-length", 0)) or None
        bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
        with bar, target.open("wb") as file:
            task = bar.add_task(label, total=size)
            for chunk in response.iter_content(1 << 16):
                bar.advance(task, file.write(chunk))


def _host(url: str) -> str:
    """The server's name, without any password that a mirror's URL holds."""
    return urlsplit(url).netloc.rpartition("@")[2]
