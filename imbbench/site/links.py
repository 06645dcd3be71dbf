"""Where the names of data sets, methods, pipelines and studies lead."""

import re

from imbbench.analysis.answers import model_of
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


def failure_page(spec: str) -> str:
    return f"failures.html#{slug(spec)}"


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


def step_names(steps: str) -> list[str]:
    """`smote` and `enn` of `smote(k_neighbors=3)+enn`: the methods outside all brackets."""
    while (shorter := re.sub(r"\([^()]*\)", "", steps)) != steps:
        steps = shorter
    return [name.strip() for name in steps.split("+")]


def kinds_of(results: Results, spec: str) -> list[str]:
    """The keys of `KINDS` for a pipeline's steps or, where it has none, for its model."""
    info = results.pipelines[spec]
    has = {
        "sampler": info.sampler != "none",
        "wrapper": bool(info.wrapper),
        "features": info.features != "none",
    }
    model = results.methods.get(model_of(results, spec))
    alone = "ensemble" if model and model.kind == "ensemble" else "classifier"
    return [kind for kind, present in has.items() if present] or [alone]
