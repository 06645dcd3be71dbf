"""The seeded draw of the data sets that `auto_blend` was designed on, made before any trial.

Sources are drawn, not sets, so that two cuts of one table never fall on opposite sides. The card
fraud and water data are in no draw and count as unseen. Print the halves with:

    python -m benchmarks.blend.halves
"""

import numpy as np

from imbbench_suites import keel_names

SEED = 0

KEEL = sorted({keel_names.family(name) for name in keel_names.NAMES})

# Tables about people are few and matter most, so they are halved on their own.
PEOPLE = ["ada", "bank_marketing", "blood_transfusion", "contraceptive", "german", "taiwan_default"]

OTHERS = [
    "arrhythmia", "balance", "cylinder_bands", "fertility", "hepatitis", "hypothyroid",
    "ionosphere", "letter_img", "libras_move", "mammography", "nasa", "oil", "optical_digits",
    "ozone_level", "pen_digits", "satimage", "spectf", "spectrometer", "thyroid_sick", "us_crime",
    "wdbc", "wilt", "yeast_ml8",
]  # fmt: skip


def design_sources() -> set[str]:
    """Half of each list of sources, rounded down. A KEEL family takes its other copies along."""
    rng = np.random.default_rng(SEED)
    return {
        str(source)
        for sources in (KEEL, PEOPLE, OTHERS)
        for source in rng.permutation(sources)[: len(sources) // 2]
    }


if __name__ == "__main__":
    design = design_sources()
    for sources in (KEEL, PEOPLE, OTHERS):
        print("design:", *(source for source in sources if source in design))
        print("unseen:", *(source for source in sources if source not in design))
