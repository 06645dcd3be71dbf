"""Finds plugins and lets them register."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

import pluggy

from imbbench.errors import InputError, first_line
from imbbench.plugins import hookspecs
from imbbench.plugins.registry import NameClash, Registry

FILE_MODULE_PREFIX = "imbbench_file_"
_IMPORTED = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)
_LAZY_FACTORY = re.compile(r"[\"'](\w+)[\w.]*:[\w.]+[\"']")


@dataclass(frozen=True)
class PluginFile:
    """A `--plugin` file, with the source of it and of the modules beside it that it uses."""

    path: Path
    sources: Mapping[str, bytes] = field(repr=False)

    @property
    def module(self) -> str:
        return FILE_MODULE_PREFIX + re.sub(r"\W", "_", self.path.stem)

    def execute(self) -> ModuleType:
        """Run the source as it was read, so that later edits cannot slip into a run."""
        # The modules beside it may have been edited since this process last imported them.
        beside = {str(self.path.parent / name) for name in self.sources.keys() - {self.path.name}}
        for name, loaded in list(sys.modules.items()) if beside else ():
            if getattr(loaded, "__dict__", {}).get("__file__") in beside:
                del sys.modules[name]
        module = sys.modules[self.module] = ModuleType(self.module)
        module.__file__ = str(self.path)
        if str(self.path.parent) not in sys.path:
            sys.path.append(str(self.path.parent))
        exec(compile(self.sources[self.path.name], self.path, "exec"), module.__dict__)
        return module


def imported_packages(source: bytes) -> set[str]:
    """The top-level names that this source imports, at any depth."""
    names = set()
    for package, listed in _IMPORTED.findall(source.decode(errors="replace")):
        names |= {package} if package else set(re.findall(r"(?:^|,)\s*(\w+)", listed))
    return names


def read_plugin_file(path: Path) -> PluginFile:
    if not path.is_file():
        raise InputError(f"plugin file {path} does not exist")
    path = path.resolve()
    sources: dict[str, bytes] = {}
    waiting = [path]
    while waiting:
        file = waiting.pop()
        name = file.relative_to(path.parent).as_posix()
        if name in sources or not file.is_file():
            continue
        source = sources[name] = file.read_bytes()
        lazy = _LAZY_FACTORY.findall(source.decode(errors="replace"))
        for package in (imported_packages(source) | set(lazy)) - {hookspecs.PROJECT}:
            waiting += [path.with_name(f"{package}.py"), *path.with_name(package).rglob("*.py")]
    return PluginFile(path, sources)


def load_registry(extra: Iterable[object] = ()) -> Registry:
    """Every installed plugin's entries, and those of `extra`: files, or objects with the hook.

    An installed plugin that fails is set aside with its cause, and the others still load.
    """
    registry = Registry()
    for point in sorted(entry_points(group=hookspecs.PROJECT), key=lambda point: point.value):
        trial = Registry()
        try:
            _register(trial, point.load(), point.value)
        except NameClash:
            raise
        except Exception as error:
            registry.broken_plugins[point.value] = first_line(error)
        else:
            registry.include(trial)
    for plugin in extra:
        if isinstance(plugin, str | os.PathLike):
            _register_file(registry, read_plugin_file(Path(plugin)))
        elif isinstance(plugin, PluginFile):
            _register_file(registry, plugin)
        else:
            _register(registry, plugin, getattr(plugin, "__name__", type(plugin).__name__))
            registry.in_memory.add(registry.owner)
    return registry


def _register_file(registry: Registry, file: PluginFile) -> None:
    earlier = registry.files.get(file.module)
    if earlier and earlier.path == file.path:
        return
    if earlier:
        raise InputError(f"plugin files {earlier.path} and {file.path} need different names")
    registry.files[file.module] = file
    try:
        _register(registry, file.execute(), file.path.name)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"plugin {file.path.name} did not load: {first_line(error)}") from error


def _register(registry: Registry, plugin: object, owner: str) -> None:
    # A manager each, so that every entry and every failure has a known owner.
    manager = pluggy.PluginManager(hookspecs.PROJECT)
    manager.add_hookspecs(hookspecs)
    manager.register(plugin)
    manager.check_pending()
    registry.owner = owner
    module = plugin.__name__ if isinstance(plugin, ModuleType) else plugin.__module__
    registry.packages[owner] = module.partition(".")[0]
    if not manager.hook.imbbench_register.get_hookimpls():
        raise InputError(
            f"plugin {owner} has no imbbench_register function with @imbbench.hookimpl"
        )
    manager.hook.imbbench_register(registry=registry)
