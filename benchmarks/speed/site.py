"""All-pairs Wilcoxon against scikit-posthocs, and the time to build and open the site.

The results are simulated: what these steps cost depends on the table's shape alone.
"""

import shutil
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import scikit_posthocs
from playwright.sync_api import sync_playwright

from benchmarks.speed.measure import cpu_seconds, report
from imbbench.analysis.compare import compare
from imbbench.site.build import build_site
from imbbench.store.results import Results
from tests.simulated_results import simulate


def grid(pipelines: int, datasets: int) -> Results:
    """Samplers crossed with eight classifiers, on data sets from up to 25 families."""
    skills = np.random.default_rng(0).uniform(0.5, 0.7, pipelines).tolist()
    specs = [f"sampler{n // 8}+model{n % 8}".removeprefix("sampler0+") for n in range(pipelines)]
    families = {f"set{n}": f"family{n % 25}" for n in range(datasets)}
    return simulate(dict(zip(specs, skills, strict=True)), families, noise=0.05)


def wilcoxon_against_peer(results: Results) -> None:
    table = compare(results, unit="dataset").scores
    ours, pairs = cpu_seconds(lambda: compare(table).pairs)
    peer, matrix = cpu_seconds(
        partial(
            scikit_posthocs.posthoc_wilcoxon,
            table.to_numpy().T,
            zero_method="zsplit",
            p_adjust="holm",
        )
    )
    gap = np.abs(matrix.to_numpy()[np.triu_indices(len(matrix), 1)] - pairs["p_holm"]).max()
    report("all-pairs Wilcoxon-Holm, 200 x 99", ours, peer, 10, f"largest gap in p {gap:.1e}")


def import_seconds() -> float:
    code = "import time, imbbench.site.build; print(time.process_time())"
    return float(subprocess.check_output([sys.executable, "-c", code]))


def opening_seconds(index: Path, chromium: str) -> float:
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        # Another page first, so that the browser's own start is not counted.
        page.goto(index.with_name("protocol.html").as_uri())
        start = time.perf_counter()
        page.goto(index.as_uri())
        page.wait_for_selector("#ranking tbody tr")
        return time.perf_counter() - start


def main() -> None:
    wilcoxon_against_peer(grid(200, 99))
    imports = import_seconds()
    print(f"importing the site builder: {imports:.2f} s")
    for pipelines, datasets, target in ((22, 12, "3 s"), (67, 99, "none"), (200, 99, "30 s")):
        with TemporaryDirectory() as folder:
            seconds, index = cpu_seconds(
                partial(build_site, grid(pipelines, datasets), Path(folder))
            )
            size = sum(path.stat().st_size for path in Path(folder).rglob("*")) / 1e6
            line = f"site, {pipelines} x {datasets}: {seconds + imports:.2f} s with imports"
            line += f" (target {target}), {size:.1f} MB"
            if chromium := shutil.which("chromium"):
                line += f", first page in {opening_seconds(index, chromium):.2f} s of wall time"
            print(line, flush=True)


if __name__ == "__main__":
    main()
