"""`imbbench.load_model`."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from imbbench.errors import InputError
from imbbench.model import archive
from imbbench.model.model import Model
from imbbench.model.trust import Trust
from imbbench.plugins.loading import load_registry
from imbbench.runner.planning.request import listed
from imbbench.runner.planning.sources import LIBRARIES, version_of

if TYPE_CHECKING:
    from imbbench.model.card import Card


class OtherVersions(UserWarning):
    """A model was saved with other versions of its libraries."""


def load_model(path: Path | str, *, plugins: object = (), trust: str | Sequence[str] = ()) -> Model:
    """The model in a file that `imbbench fit` or `Model.save` wrote. It runs no code of the file's.

    Args:
        plugins: The plugin files, or objects, whose classes it needs.
        trust: Other packages whose classes it may name.
    """
    card, registry = archive.read_card(Path(path)), load_registry(listed(plugins))
    trusted, changed = Trust.of(registry, listed(trust)), _other_versions(card)
    try:
        estimator = archive.read_estimator(Path(path), trusted)
    except InputError as error:
        if changed:
            raise InputError(f"{error}. It was saved with {changed}") from error
        raise
    if changed:
        message = f"{path} was saved with {changed}; its scores may differ, so best fit it again"
        warnings.warn(message, OtherVersions, stacklevel=2)
    return Model(estimator, card, registry, trusted)


def _other_versions(card: Card) -> str:
    names = {package: name for name, package in LIBRARIES.items()}
    here = {n: version_of(names.get(n, n)) for n in card.versions if n.isidentifier() or n in names}
    # Nothing in the file is particular to a version of Python.
    here.pop("python", None)
    return ", ".join(
        f"{name} {card.versions[name]} (here {version})"
        for name, version in here.items()
        if version and version != card.versions[name]
    )
