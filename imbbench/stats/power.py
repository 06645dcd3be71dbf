"""Whether a signed-rank test can find anything at all."""

from math import floor, log2


def units_needed(comparisons: int, alpha: float = 0.05) -> int:
    """The fewest units on which a Holm-corrected p can fall below `alpha`.

    A clean sweep of n units has the smallest two-sided p there is, 2 / 2**n.
    """
    return floor(log2(2 * max(comparisons, 1) / alpha)) + 1


def too_few_units(units: int, comparisons: int, alpha: float = 0.05) -> str | None:
    """A sentence, if none of `comparisons` could be significant whatever the scores."""
    needed = units_needed(comparisons, alpha)
    if comparisons < 1 or units >= needed:
        return None
    tests = "one comparison needs" if comparisons == 1 else f"{comparisons:,} comparisons need"
    return (
        f"Too few units for any corrected p below {alpha:g}: {tests} at least {needed} "
        f"independent data sets, and there {'is' if units == 1 else 'are'} {units}."
    )


def power_warning(units: int, pipelines: int, alpha: float = 0.05) -> str | None:
    """`too_few_units` for the best pipeline against the rest.

    One unit gets no warning: a single data set is tested over its folds instead.
    """
    return too_few_units(units, pipelines - 1, alpha) if units > 1 else None
