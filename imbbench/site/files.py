"""The site's files on disk: safe names, and a list of which files are ours."""

import json
import re
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from imbbench.errors import InputError

MANIFEST = "site-files.json"
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def slug(name: str) -> str:
    """A file name of its own for any text, also where the file system ignores case."""
    plain = re.sub(r"[^a-z0-9_]+", "-", name.lower())[:60].strip("-")
    if plain and plain == name and not _WINDOWS_DEVICES.fullmatch(plain):
        return plain
    return f"{plain or 'x'}--{sha256(name.encode(errors='replace')).hexdigest()[:10]}"


def write_site(folder: Path, files: Mapping[str, str]) -> None:
    """Write `files`, and remove those of an earlier build that are not among them."""
    try:
        earlier = _earlier_files(folder)
        for name in files.keys() - earlier:
            if (folder / name).exists():
                raise InputError(
                    f"{folder / name} was not written by imbbench; move it or choose another folder"
                )
        for parent in {(folder / name).parent for name in files}:
            parent.mkdir(parents=True, exist_ok=True)
        # Listed before they are written, so that an interrupted build leaves no strangers.
        _record(folder, earlier | files.keys())
        for name, content in files.items():
            (folder / name).write_text(content, encoding="utf-8", errors="replace")
        for name in earlier - files.keys():
            (folder / name).unlink(missing_ok=True)
        _record(folder, set(files))
    except OSError as error:
        raise InputError(f"cannot write the site to {folder}: {error.strerror}") from error


def _earlier_files(folder: Path) -> set[str]:
    manifest = folder / MANIFEST
    if not manifest.is_file():
        return set()
    root = folder.resolve()
    try:
        names = json.loads(manifest.read_bytes())["files"]
        return {name for name in names if root in (root / name).resolve().parents}
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{manifest} is damaged; delete the site's folder") from error


def _record(folder: Path, names: set[str]) -> None:
    draft = folder / f"{MANIFEST}.part"
    draft.write_text(json.dumps({"files": sorted(names)}, indent=0), encoding="utf-8")
    draft.replace(folder / MANIFEST)
