"""Writes a new plugin package, which works as it stands."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from imbbench.errors import InputError
from imbbench.plugins.entries import Kind
from imbbench.plugins.registry import Registry


def write_plugin(name: str, kind: Kind, parent: Path, registry: Registry) -> Path:
    """Make the folder `imbbench-NAME` in `parent`, and return it."""
    # Registering it shows that the name can stand in a spec and is free.
    registry.owner = "the new plugin"
    getattr(registry, kind)(name, "")
    if not (name.isascii() and name[0].isalpha() and name[-1].isalnum()):
        raise InputError(f"{name!r} cannot name a package: use a-z, digits, and _ between them")
    package = f"imbbench_{name.lower()}"
    folder = parent / package.replace("_", "-")
    if folder.exists():
        raise InputError(f"{folder} exists already")
    names = {
        "name": name,
        "kind": kind,
        "package": package,
        "estimator": name.title().replace("_", "") + kind.title(),
    }
    templates = Environment(
        loader=PackageLoader(__name__), undefined=StrictUndefined, keep_trailing_newline=True
    )
    files = {
        "pyproject.toml": "pyproject",
        "README.md": "readme",
        f"{package}/__init__.py": "init",
        f"{package}/plugin.py": "plugin",
        f"{package}/method.py": kind,
        f"tests/test_{name.lower()}.py": "test",
    }
    for path, template in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        text = templates.get_template(f"{template}.jinja").render(names)
        (folder / path).write_text(text, encoding="utf-8")
    return folder
