"""Which UCI files make each set, and which class is its minority."""

from typing import NamedTuple


class UciSet(NamedTuple):
    """`target` and `codes` (categories spelt as numbers) are column positions."""

    summary: str
    files: tuple[str, ...]
    positive: str | int
    target: int = -1
    separator: str = ","
    codes: tuple[int, ...] = ()


SETS = {
    "uci-abalone": UciSet("Abalone: 7 rings against the rest", ("abalone/abalone.data.txt",), 7),
    "uci-balance": UciSet("Balance scale: balanced against tipped", ("balance/balance.dat",), "B"),
    "uci-contraceptive": UciSet(
        "Contraceptive method choice: long-term use against the rest",
        ("contraceptive/contraceptive.dat",),
        "2",
        codes=(6,),
    ),
    "uci-fertility": UciSet(
        "Fertility: an altered diagnosis", ("fertility/fertility_Diagnosis.txt",), "O"
    ),
    "uci-german": UciSet(
        "Statlog German credit: bad risks", ("german/german.data.txt",), 2, separator=" "
    ),
    "uci-haberman": UciSet(
        "Haberman's survival: death within five years", ("haberman/haberman.dat",), "positive"
    ),
    "uci-hepatitis": UciSet("Hepatitis: death", ("hepatitis/hepatitis.data.txt",), 1, target=0),
    "uci-hypothyroid": UciSet(
        "Thyroid disease: hypothyroid",
        ("hypothyroid/hypothyroid.data.txt",),
        "hypothyroid",
        target=0,
    ),
    "uci-ionosphere": UciSet("Ionosphere: bad returns", ("ionosphere/ionosphere.dat",), "b"),
    "uci-pima": UciSet("Pima Indians diabetes: onset", ("pima/pima.dat",), "positive"),
    "uci-satimage": UciSet(
        "Statlog Landsat: damp grey soil (class 4) against the rest",
        ("satimage/sat.trn.txt", "satimage/sat.tst.txt"),
        4,
        separator=" ",
    ),
    "uci-spectf": UciSet(
        "SPECTF heart: normal images",
        ("spect_f/SPECTF.train.txt", "spect_f/SPECTF.test.txt"),
        0,
        target=0,
    ),
    "uci-wdbc": UciSet("Wisconsin diagnostic breast cancer: malignant", ("wdbc/wdbc.dat",), "M"),
}
