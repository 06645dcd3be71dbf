"""Declares every data set, suite and study. No data is read here."""

from pathlib import Path

from imbbench import Registry
from imbbench.catalogue.suite import read_suite
from imbbench_suites import climb_sets, keel_names, origins, packaged_sets, uci_sets

_SUITES = (
    "quick",
    "keel",
    "keel-multiclass",
    "uci",
    "all",
    "imblearn",
    "climb",
    "creditcard",
    "extreme",
    "table",
)

# Year: Zenodo record, file, SHA-256.
_WATER = {
    2017: (
        3884465,
        "1_gecco2017_water_quality.csv",
        "8452e3c03b1d0b1ed81f8e85e90664c52fbe77a59e85c042a4e177cf3d753d1d",
    ),
    2018: (
        3884398,
        "1_gecco2018_water_quality.csv",
        "c41221f3045696b75b79374f4c41c63f6c988e1df03b1dedcdbf910d44ea71cd",
    ),
    2019: (
        4304080,
        "5_gecco2019_all_water_quality.csv",
        "f6d77b94d474cc398c5d3f5d5b0814d02a8ea35dd17fd8cb34508cdf310ca378",
    ),
}

# Name, family, rows and columns, in the order that numbers the archive's files.
_IMBLEARN = (
    ("ecoli", "ecoli", 336, 7),
    ("optical_digits", "optical_digits", 5_620, 64),
    ("satimage", "satimage", 6_435, 36),
    ("pen_digits", "pen_digits", 10_992, 16),
    ("abalone", "abalone", 4_177, 10),
    ("sick_euthyroid", "hypothyroid", 3_163, 42),
    ("spectrometer", "spectrometer", 531, 93),
    ("car_eval_34", "car", 1_728, 21),
    ("isolet", "isolet", 7_797, 617),
    ("us_crime", "us_crime", 1_994, 100),
    ("yeast_ml8", "yeast_ml8", 2_417, 103),
    ("scene", "scene", 2_407, 294),
    ("libras_move", "libras_move", 360, 90),
    ("thyroid_sick", "thyroid_sick", 3_772, 52),
    ("coil_2000", "coil_2000", 9_822, 85),
    ("arrhythmia", "arrhythmia", 452, 278),
    ("solar_flare_m0", "flare", 1_389, 32),
    ("oil", "oil", 937, 49),
    ("car_eval_4", "car", 1_728, 21),
    ("wine_quality", "winequality", 4_898, 11),
    ("letter_img", "letter_img", 20_000, 16),
    ("yeast_me2", "yeast", 1_484, 8),
    ("webpage", "webpage", 34_780, 300),
    ("ozone_level", "ozone_level", 2_536, 72),
    ("mammography", "mammography", 11_183, 6),
    ("protein_homo", "protein_homo", 145_751, 74),
    ("abalone_19", "abalone", 4_177, 10),
)


def register(registry: Registry) -> None:
    _keel(registry)
    _keel_multiclass(registry)
    _packaged(registry)
    _climb(registry)
    _imblearn(registry)
    _large(registry)
    for name in _SUITES:
        path = Path(__file__).parent / "suites" / f"{name}.toml"
        registry.suite(name, path, summary=read_suite(path).summary)
    for path in sorted(Path(__file__).parent.glob("studies/*.toml")):
        registry.study(path.stem, path)


def _keel(registry: Registry) -> None:
    for name in keel_names.NAMES:
        family = keel_names.family(name)
        registry.dataset(
            name,
            "imbbench_suites.keel:load",
            arguments={"name": name},
            family=family,
            summary=f"KEEL's two-class cut of the {family} data",
            official_folds="imbbench_suites.keel_folds:official_folds",
            **origins.KEEL._asdict(),
        )


def _keel_multiclass(registry: Registry) -> None:
    """The prefixes keep them out of globs such as `yeast*`, which pick two-class sets."""
    module = "imbbench_suites.keel_multiclass"
    for source, family in keel_names.MULTICLASS.items():
        name = f"multiclass-{source}"
        registry.dataset(
            name,
            f"{module}:load",
            arguments={"name": name, "source": source},
            family=family,
            summary=f"KEEL's {source}, with all its classes",
            official_folds=f"{module}:official_folds",
            **origins.KEEL._asdict(),
        )
    for source in keel_names.DAMAGED_IN_FOLDS:
        name = f"unrepaired-{source}"
        registry.dataset(
            name,
            f"{module}:load_unrepaired",
            arguments={"name": name, "source": source},
            family=keel_names.MULTICLASS[source],
            summary=f"multiclass-{source} with the wrong values of KEEL's fold files",
            official_folds=f"{module}:unrepaired_folds",
            **origins.KEEL._asdict(),
        )


def _climb(registry: Registry) -> None:
    for declared in climb_sets.SETS:
        name = f"climb-{declared.name}"
        registry.dataset(
            name,
            "imbbench.catalogue.openml:load",
            arguments={"name": name, "number": declared.number},
            family=declared.family or declared.name,
            summary=f"OpenML's set {declared.number}: {declared.rows:,} rows in "
            f"{declared.classes} classes, the smallest of {declared.smallest_class:,}",
            source=f"https://www.openml.org/d/{declared.number}",
            licence="see its page on OpenML",
            citation="Liu et al. (2025). CLIMB: class-imbalanced learning benchmark on tabular "
            "data. NeurIPS.",
        )


def _packaged(registry: Registry) -> None:
    for name, declared in (uci_sets.SETS | packaged_sets.TWO_CLASS | packaged_sets.CUT).items():
        registry.dataset(
            name,
            "imbbench_suites.packaged:load",
            arguments={"name": name, "declared": declared},
            family=declared.family or name.removeprefix("uci-"),
            summary=declared.summary,
            **declared.origin._asdict(),
        )
    for name, table, positive, family, summary in (
        ("digits-8", "digits", 8, "optical_digits", "Handwritten digits: 8 against the rest"),
        ("wine-3", "wine", 2, "wine", "Italian wines: the third cultivar against the rest"),
    ):
        registry.dataset(
            name,
            "imbbench_suites.packaged:from_scikit_learn",
            arguments={"name": name, "table": table, "positive": positive},
            family=family,
            summary=summary,
            **origins.UCI._asdict(),
        )


def _imblearn(registry: Registry) -> None:
    for number, (short, family, rows, columns) in enumerate(_IMBLEARN, 1):
        name = f"imblearn-{short}"
        registry.dataset(
            name,
            "imbbench_suites.zenodo:load",
            arguments={"name": name, "number": number, "shape": (rows, columns)},
            family=family,
            summary=f"imbalanced-learn's {short}: {rows:,} rows, {columns} columns",
            source="https://zenodo.org/record/61452",
            licence="see the Zenodo record",
            citation="Ding (2011). Diversified ensemble classifiers for highly imbalanced data "
            "learning and their application in bioinformatics. Georgia State University.",
        )


def _large(registry: Registry) -> None:
    for name, distinct, summary in (
        ("creditcard", False, "Two days of European card payments: 492 frauds in 284,807"),
        ("distinct_creditcard", True, "creditcard without repeated rows: 473 frauds in 283,726"),
    ):
        registry.dataset(
            name,
            "imbbench_suites.large:creditcard",
            arguments={"name": name, "distinct": distinct},
            family="creditcard",
            summary=summary,
            source="https://www.kaggle.com/datasets/mlg-ulb/creditcardfraud",
            licence="ODbL",
            citation="Dal Pozzolo, Caelen, Johnson and Bontempi (2015). Calibrating probability "
            "with undersampling for unbalanced classification. IEEE SSCI.",
        )
    registry.dataset(
        "smtp",
        "imbbench_suites.large:smtp",
        family="kddcup",
        summary="Mail connections of KDD Cup 1999: 30 attacks in 95,156",
        source="https://github.com/Minqi824/ADBench",
        licence="as its source, the UCI repository (CC BY 4.0)",
        citation="Han et al. (2022). ADBench: anomaly detection benchmark. NeurIPS.",
    )
    for year, (record, file, digest) in _WATER.items():
        registry.dataset(
            f"water{year}",
            "imbbench_suites.large:water",
            arguments={"name": f"water{year}", "record": record, "file": file, "digest": digest},
            family="water",
            summary="Drinking-water sensors, read every minute, with rare events",
            source=f"https://zenodo.org/records/{record}",
            licence="CC BY 4.0",
            citation=f"GECCO Industrial Challenge {year}; data of Thüringer Fernwasserversorgung",
        )
    registry.dataset(
        "bank_marketing",
        "imbbench_suites.large:bank_marketing",
        summary="A Portuguese bank's sales calls: 5,289 subscriptions in 45,211",
        source="https://archive.ics.uci.edu/dataset/222/bank+marketing",
        licence="CC BY 4.0",
        citation="Moro, Laureano and Cortez (2011). Using data mining for bank direct marketing: "
        "an application of the CRISP-DM methodology. ESM 2011, 117–121.",
    )
