"""The data set catalogue and the suites."""

import imbbench
from imbbench_suites import catalogue


@imbbench.hookimpl
def imbbench_register(registry: imbbench.Registry) -> None:
    catalogue.register(registry)
