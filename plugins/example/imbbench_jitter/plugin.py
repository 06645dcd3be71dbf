"""Registers the method. Every imbbench command imports this file, so keep it light."""

import imbbench


@imbbench.hookimpl
def imbbench_register(registry: imbbench.Registry) -> None:
    registry.sampler(
        "jitter",
        "imbbench_jitter.method:JitterSampler",
        summary="Copies minority rows with noise",
    )
