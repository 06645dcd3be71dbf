"""What a thin wrapper hands on to its library."""

from typing import Any

from imbbench.toolkit import as_seed


def given_settings(model: Any) -> dict[str, Any]:
    """The parameters that are not None, so that the library's defaults hold for the rest."""
    settings = {name: value for name, value in model.get_params().items() if value is not None}
    if "random_state" in settings:
        settings["random_state"] = as_seed(settings["random_state"])
    return settings
