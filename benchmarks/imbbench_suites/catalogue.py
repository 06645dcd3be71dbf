"""Declares every data set and suite. Nothing is read here."""

from imbbench import Registry
from imbbench_suites import keel_names


def register(registry: Registry) -> None:
    for name in keel_names.NAMES:
        family = keel_names.family(name)
        registry.dataset(
            name,
            "imbbench_suites.keel:load",
            arguments={"name": name},
            family=family,
            summary=f"KEEL's two-class cut of the {family} data",
            source="https://sci2s.ugr.es/keel/imbalanced.php",
            licence="KEEL states none and asks to be cited; most sources are UCI's (CC BY 4.0)",
            citation="Alcalá-Fdez et al. (2011), KEEL data-mining software tool, "
            "Journal of Multiple-Valued Logic and Soft Computing 17",
        )
