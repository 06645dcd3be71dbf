"""`imbbench.Results` and `imbbench.load`: stored results that can show and fit themselves."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Self

from imbbench.errors import InputError
from imbbench.runner.planning.config import from_folder
from imbbench.runner.planning.request import Request, listed
from imbbench.runner.progress import Reporter
from imbbench.store import reader, results

if TYPE_CHECKING:
    from imbbench.model.model import Model


@dataclass(frozen=True, eq=False, repr=False)
class Results(results.Results):
    """What `imbbench.run` and `imbbench.load` return.

    Attributes:
        request: What was asked for, live objects included, if it ran in this process.
    """

    request: Request | None = field(default=None)

    @classmethod
    def of(cls, stored: results.Results, request: Request | None = None) -> Self:
        return cls(
            **{f.name: getattr(stored, f.name) for f in fields(results.Results)}, request=request
        )

    def fit(
        self,
        pipeline: str | None = None,
        *,
        operate_at: str | None = None,
        dataset: str | None = None,
        plugins: object = (),
        quiet: bool = False,
    ) -> Model:
        """Fit a pipeline on all rows, and choose its threshold on the held-out scores.

        Args:
            pipeline: By default, the winner. One that was not run is first run on the same folds.
            operate_at: `fpr=0.01`, `precision=P`, `recall=R`, `alerts=SHARE` or a metric. By
                default the best F1, or the lowest cost where costs are given.
            dataset: Which one, where the results have several.
            plugins: Any beyond those of the run, which are found again.
        """
        from imbbench.api import refit

        job = refit.find(
            self, self.request_for, pipeline, dataset, listed(plugins), Reporter(quiet)
        )
        return refit.final_model(job, operate_at)

    def request_for(self, dataset: str) -> Request:
        """The request of the last run on a data set, with the plugins of all these runs."""
        if self.request is not None:
            return self.request
        numbers = {run.number for run in self.runs}
        records = reader.history(self.folder) if self.folder else []
        runs = [r.info for r in records if r.info.number in numbers and dataset in r.fold_ids]
        if not (self.folder and runs and runs[-1].options):
            command = (runs or self.runs)[-1].command
            raise InputError(f"the results do not say where their data is; first repeat: {command}")
        options = [from_folder(run.options, self.folder) for run in runs]
        earlier = [
            file for one in options for file in one.get("plugins", ()) if Path(file).exists()
        ]
        plugins = {Path(file).name: file for file in (*earlier, *options[-1].get("plugins", ()))}
        return Request.of(**options[-1] | {"plugins": list(plugins.values())}, out=self.folder)

    def _repr_html_(self) -> str:
        from imbbench.analysis.verdict import summary_html

        return summary_html(self)


def load(folder: Path | str, run: int | None = None) -> Results:
    """The results in a folder, or in a file that `imbbench submit` wrote.

    Args:
        run: Only what this run asked for. By default, the newest version of everything that
            was run under the last run's protocol.
    """
    return Results.of(reader.load(folder, run))
