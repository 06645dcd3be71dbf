"""Which UCI files make each set of the `uci` suite, and which class is its minority."""

from imbbench_suites.packaged_sets import PackagedSet

SETS = {
    "uci-abalone": PackagedSet(
        "Abalone: 7 rings against the rest", ("abalone/abalone.data.txt",), 7
    ),
    "uci-balance": PackagedSet(
        "Balance scale: balanced against tipped", ("balance/balance.dat",), "B"
    ),
    "uci-contraceptive": PackagedSet(
        "Contraceptive method choice: long-term use against the rest",
        ("contraceptive/contraceptive.dat",),
        "2",
        codes=(6,),
    ),
    "uci-fertility": PackagedSet(
        "Fertility: an altered diagnosis", ("fertility/fertility_Diagnosis.txt",), "O"
    ),
    "uci-german": PackagedSet(
        "Statlog German credit: bad risks", ("german/german.data.txt",), 2, separator=" "
    ),
    "uci-haberman": PackagedSet(
        "Haberman's survival: death within five years", ("haberman/haberman.dat",), "positive"
    ),
    "uci-hepatitis": PackagedSet(
        "Hepatitis: death", ("hepatitis/hepatitis.data.txt",), 1, target=0
    ),
    "uci-hypothyroid": PackagedSet(
        "Thyroid disease: hypothyroid",
        ("hypothyroid/hypothyroid.data.txt",),
        "hypothyroid",
        target=0,
    ),
    "uci-ionosphere": PackagedSet("Ionosphere: bad returns", ("ionosphere/ionosphere.dat",), "b"),
    "uci-pima": PackagedSet("Pima Indians diabetes: onset", ("pima/pima.dat",), "positive"),
    "uci-satimage": PackagedSet(
        "Statlog Landsat: damp grey soil (class 4) against the rest",
        ("satimage/sat.trn.txt", "satimage/sat.tst.txt"),
        4,
        separator=" ",
    ),
    "uci-spectf": PackagedSet(
        "SPECTF heart: normal images",
        ("spect_f/SPECTF.train.txt", "spect_f/SPECTF.test.txt"),
        0,
        target=0,
    ),
    "uci-wdbc": PackagedSet(
        "Wisconsin diagnostic breast cancer: malignant", ("wdbc/wdbc.dat",), "M"
    ),
}
