"""`imbbench.Results` and `imbbench.load`: stored results that can show and fit themselves."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Self

from imbbench.errors import InputError
from imbbench.runner.planning.config import from_folder
from imbbench.runner.planning.request import Request
from imbbench.store import reader, results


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
            **{f.name: getattr(stored, f.name) for f in fields(stored)} | {"request": request}
        )

    def request_for(self, run: results.RunInfo) -> Request:
        """The request that repeats one of these runs, and so finds its data and plugins again."""
        if self.request is not None:
            return self.request
        if not run.options or self.folder is None:
            raise InputError(
                f"the results do not say where their data is; repeat the run first: {run.command}"
            )
        return Request.of(**from_folder(run.options, self.folder), out=self.folder)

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
