"""`imbbench.compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from imbbench.api.functions import among_published
from imbbench.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from imbbench.analysis.comparison import Comparison
    from imbbench.store.results import Results


def compare(
    source: Results | pd.DataFrame | Path | str,
    *,
    run: int | None = None,
    with_published: bool = False,
    **options: Any,
) -> Comparison:
    """Rank methods and test their differences.

    Args:
        source: Results or their folder; or a table or CSV file with a data set a row and a
            method a column.
        run: Compare only this run of the folder.
        options: The flags of `imbbench compare`, such as `metric`, `unit`, `by` and `baseline`.
    """
    from imbbench.analysis.compare import compare as compare_scores
    from imbbench.spec.spelling import respell
    from imbbench.store.reader import load
    from imbbench.store.results import Results
    from imbbench.store.schema import is_bundle

    if isinstance(source, str | Path) and (
        Path(source).is_dir() or is_bundle(source) or not Path(source).suffix
    ):
        source = load(source, run)
    if not isinstance(source, Results) and (with_published or run is not None):
        raise InputError("--run and --with-published need a folder of results, not a plain table")
    if isinstance(source, Results):
        source = among_published(source) if with_published else source
        steps = [(p.spec, p.features, p.sampler, p.classifier) for p in source.pipelines.values()]
        known = {name for names in steps for name in names}
        if options.get("baseline"):
            options["baseline"] = respell(options["baseline"], known)
        options["only"] = [respell(name, known) for name in options.get("only", ())]
    return compare_scores(source, **options)
