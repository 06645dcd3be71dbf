"""Where the names of data sets, methods, pipelines and studies lead."""

import re

from imbbench.site.files import slug
from imbbench.store.results import Results

KINDS = {
    "classifier": "Single classifiers",
    "ensemble": "Ensembles",
    "sampler": "Resampled",
    "wrapper": "Weights, thresholds, tuning",
    "features": "Feature steps",
}


def dataset_page(name: str) -> str:
    return f"datasets/{slug(name)}.html"


def method_page(name: str) -> str:
    return f"methods/{slug(name)}.html"


def study_page(name: str) -> str:
    return f"studies/{slug(name)}.html"


def spec_parts(results: Results, spec: str) -> list[tuple[str, str | None]]:
    """The spec in pieces, each method's name with the address of its page."""
    known = [name for name in results.pipelines[spec].methods if name in results.methods]
    if not known:
        return [(spec, None)]
    names = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    pieces = re.split(rf"(?<![\w.'\"])({names})(?![\w.=])", spec)
    return [
        (piece, method_page(piece) if at % 2 else None) for at, piece in enumerate(pieces) if piece
    ]


def method_name(step: str) -> str:
    """`smote` of `smote(k_neighbors=3)`."""
    return step.partition("(")[0]


def kinds_of(results: Results, spec: str) -> list[str]:
    """The keys of `KINDS` that describe a pipeline."""
    info = results.pipelines[spec]
    model = results.methods.get(method_name(info.base))
    is_ensemble = model is not None and model.kind == "ensemble"
    has = {
        "classifier": not is_ensemble,
        "ensemble": is_ensemble,
        "sampler": info.sampler != "none",
        "wrapper": bool(info.wrapper),
        "features": info.features != "none",
    }
    return [kind for kind, present in has.items() if present]
