"""`imbbench.table`, `imbbench.bibliography` and `imbbench.paper`."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypedDict, Unpack

from imbbench.analysis import references
from imbbench.analysis.compare import compare
from imbbench.analysis.comparison import Comparison
from imbbench.analysis.results_table import results_table
from imbbench.analysis.tables import Table, datasets_table
from imbbench.api.comparing import open_results, stored_spelling
from imbbench.errors import InputError, unknown
from imbbench.plugins.loading import load_registry
from imbbench.store.results import DatasetInfo, Results

KINDS = ("results", "datasets", "settings")
MOST_DIGITS = 12


class Options(TypedDict, total=False):
    """What to tabulate. All but the first are as in `imbbench.compare`.

    Attributes:
        proposed: The method that the others are tested against. By default it is your best-ranked
            one from a plugin file or among published ones; else the run's baseline; else the best.
    """

    proposed: str | None
    metric: str | None
    only: Sequence[str]
    top: int | None
    labels: Mapping[str, str] | Sequence[str]
    suite: str | None
    run: int | None
    with_published: bool
    plugins: Sequence[object]
    unit: str | None
    alpha: float
    posthoc: str
    correction: str


def table(
    source: Results | Path | str,
    kind: str = "results",
    *,
    digits: int = 3,
    **options: Unpack[Options],
) -> Table:
    """A table for a paper; its `render` gives LaTeX, Markdown or CSV.

    Args:
        source: Results, or their folder.
        kind: "results" (data sets by methods), "datasets" or "settings".
        digits: Decimals in the table of results.
    """
    if kind not in KINDS:
        raise unknown("kind of table", kind, KINDS)
    return _choose(source, options).table(kind, digits)


def bibliography(source: Results | Path | str, **options: Unpack[Options]) -> str:
    """BibTeX for the methods, data sets and tests behind `table`."""
    return _choose(source, options).bibliography()


def paper(
    source: Results | Path | str, out: Path | str, *, digits: int = 3, **options: Unpack[Options]
) -> list[Path]:
    """Write every table and figure that the results give into the folder `out`; return the files.

    `only` and `top` narrow the tables and the diagram, and leave the sweeps whole.
    """
    chosen, folder = _choose(source, options), Path(out)
    swept = compare(
        chosen.results,
        metric=chosen.comparison.metric,
        suite=options.get("suite"),
        unit=options.get("unit"),
    )
    extra = [spec for sweep in swept.sweeps for spec in sweep.specs.flat if spec]
    chosen = replace(chosen, specs=[*chosen.specs, *extra])
    texts = {f"{kind}.tex": chosen.table(kind, digits).render() for kind in KINDS}
    texts["tests.tex"] = chosen.comparison.render("latex")
    texts["references.bib"] = chosen.bibliography()
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(f"{text}\n", encoding="utf-8")
    files = [folder / name for name in texts]
    if len(chosen.comparison.shown) > 1 and len(chosen.comparison.standings.unit_ranks) > 1:
        files.append(folder / "diagram.pdf")
        chosen.comparison.save_diagram(files[-1])
    if swept.sweeps:
        files.append(folder / "sweeps.pdf")
        swept.save_sweeps(files[-1])
    return files


@dataclass(frozen=True, eq=False)
class _Chosen:
    """The results, and the comparison and the pipelines that the options pick from them."""

    results: Results
    comparison: Comparison
    specs: Sequence[str]
    plugins: Sequence[object]

    @property
    def datasets(self) -> list[DatasetInfo]:
        return [self.results.datasets[name] for name in self.comparison.standings.scores.datasets]

    def table(self, kind: str, digits: int) -> Table:
        if not 0 <= digits <= MOST_DIGITS:
            raise InputError(f"--digits must be 0 to {MOST_DIGITS}, not {digits}")
        if kind == "results":
            return results_table(self.results, self.comparison, digits)
        if kind == "datasets":
            return datasets_table(self.datasets)
        from imbbench.analysis.settings import settings_table  # it imports scikit-learn

        return settings_table(self.results, self.specs, load_registry(self.plugins))

    def bibliography(self) -> str:
        return references.bibtex(self._citations())

    def _citations(self) -> Iterator[tuple[str, str]]:
        # An installed method's entry may be fuller than the one stored with old results.
        cited = {name: info.citation for name, info in self.results.methods.items()}
        cited |= {name: m.citation for name, m in load_registry(self.plugins).methods.items()}
        for spec in self.specs:
            names = self.results.pipelines[spec].methods
            yield from ((name, cited.get(name, "")) for name in names)
        yield from ((info.family, info.citation) for info in self.datasets)
        tests = self.comparison.standings
        yield from references.for_tests(tests.pair_test, tests.correction)


def _choose(source: Results | Path | str, options: Options) -> _Chosen:
    for name in options.keys() - Options.__optional_keys__:
        raise unknown("option", name, Options.__optional_keys__)
    plugins = options.get("plugins", ())
    results, metric, own = open_results(
        source,
        options.get("run"),
        options.get("with_published", False),
        options.get("metric"),
        plugins,
    )

    def compared(proposed: str | None) -> Comparison:
        return compare(
            results,
            metric=metric,
            baseline=proposed and stored_spelling(proposed, results),
            only=[stored_spelling(name, results) for name in options.get("only", ())],
            top=options.get("top"),
            also=own,
            labels=options.get("labels", ()),
            suite=options.get("suite"),
            unit=options.get("unit"),
            alpha=options.get("alpha", 0.05),
            posthoc=options.get("posthoc", "wilcoxon"),
            correction=options.get("correction", "holm"),
        )

    comparison = compared(options.get("proposed"))
    if not options.get("proposed"):
        new = _newcomers(results, own)
        if proposed := next((spec for spec in comparison.specs if spec in new), None):
            comparison = compared(proposed)
    return _Chosen(results, comparison, [comparison.specs[at] for at in comparison.shown], plugins)


def _newcomers(results: Results, own: Collection[str]) -> Collection[str]:
    """The pipelines with a method from a plugin file, or else those new among published ones."""
    from_files = {name for name, info in results.methods.items() if info.plugin_file}
    specs = [
        spec for spec in own or results.pipelines if from_files & {*results.pipelines[spec].methods}
    ]
    return specs or own
