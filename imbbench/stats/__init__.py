"""Statistics as pure functions over plain arrays.

A table has a unit (a data set, a family or a fold) a row and a method a column, and higher is
better. Only `power_warning` is imported here, so that a run can call it without loading SciPy.
"""

from imbbench.stats.power import power_warning

__all__ = ["power_warning"]
