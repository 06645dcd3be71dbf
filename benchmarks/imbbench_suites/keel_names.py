"""The names of KEEL's imbalanced sets, by the section of its site that serves them."""

import re

# new-thyroid2 is left out: it repeats new-thyroid1 row for row.
_SECTIONS = {
    "imb_IRlowerThan9": """
        ecoli-0_vs_1 ecoli1 ecoli2 ecoli3 glass-0-1-2-3_vs_4-5-6 glass0 glass1 glass6 haberman iris0
        new-thyroid1 page-blocks0 pima segment0 vehicle0 vehicle1 vehicle2 vehicle3 wisconsin yeast1
        yeast3
    """,
    "imb_IRhigherThan9p1": """
        abalone19 abalone9-18 ecoli-0-1-3-7_vs_2-6 ecoli4 glass-0-1-6_vs_2 glass-0-1-6_vs_5 glass2
        glass4 glass5 page-blocks-1-3_vs_4 shuttle-c0-vs-c4 shuttle-c2-vs-c4 vowel0
        yeast-0-5-6-7-9_vs_4 yeast-1-2-8-9_vs_7 yeast-1-4-5-8_vs_7 yeast-1_vs_7 yeast-2_vs_4
        yeast-2_vs_8 yeast4 yeast5 yeast6
    """,
    "imb_IRhigherThan9p2": """
        cleveland-0_vs_4 ecoli-0-1-4-6_vs_5 ecoli-0-1-4-7_vs_2-3-5-6 ecoli-0-1-4-7_vs_5-6
        ecoli-0-1_vs_2-3-5 ecoli-0-1_vs_5 ecoli-0-2-3-4_vs_5 ecoli-0-2-6-7_vs_3-5 ecoli-0-3-4-6_vs_5
        ecoli-0-3-4-7_vs_5-6 ecoli-0-3-4_vs_5 ecoli-0-4-6_vs_5 ecoli-0-6-7_vs_3-5 ecoli-0-6-7_vs_5
        glass-0-1-4-6_vs_2 glass-0-1-5_vs_2 glass-0-4_vs_5 glass-0-6_vs_5
        led7digit-0-2-4-5-6-7-8-9_vs_1 yeast-0-2-5-6_vs_3-7-8-9 yeast-0-2-5-7-9_vs_3-6-8
        yeast-0-3-5-9_vs_7-8
    """,
    "imb_IRhigherThan9p3": """
        abalone-17_vs_7-8-9-10 abalone-19_vs_10-11-12-13 abalone-20_vs_8-9-10 abalone-21_vs_8
        abalone-3_vs_11 car-good car-vgood dermatology-6 flare-F kddcup-buffer_overflow_vs_back
        kddcup-guess_passwd_vs_satan kddcup-land_vs_portsweep kddcup-land_vs_satan
        kddcup-rootkit-imap_vs_back kr-vs-k-one_vs_fifteen kr-vs-k-three_vs_eleven
        kr-vs-k-zero-one_vs_draw kr-vs-k-zero_vs_eight kr-vs-k-zero_vs_fifteen
        lymphography-normal-fibrosis poker-8-9_vs_5 poker-8-9_vs_6 poker-8_vs_6 poker-9_vs_7
        shuttle-2_vs_5 shuttle-6_vs_2-3 winequality-red-3_vs_5 winequality-red-4
        winequality-red-8_vs_6 winequality-red-8_vs_6-7 winequality-white-3-9_vs_5
        winequality-white-3_vs_7 winequality-white-9_vs_4 zoo-3
    """,
}

SECTION = {name: section for section, names in _SECTIONS.items() for name in names.split()}
NAMES = tuple(sorted(SECTION))

# The sets of more than two classes, with the family of each.
MULTICLASS = {
    "autos": "autos",
    "balance": "balance",
    "contraceptive": "contraceptive",
    "dermatology": "dermatology",
    "ecoli": "ecoli",
    "glass": "glass",
    "hayes-roth": "hayes-roth",
    "lymphography": "lymphography",
    "new-thyroid": "new-thyroid",
    "pageblocks": "page-blocks",
    "penbased": "pen_digits",
    "shuttle": "shuttle",
    "thyroid": "thyroid_sick",
    "wine": "wine",
    "yeast": "yeast",
}
# Those whose fold files hold wrong values.
DAMAGED_IN_FOLDS = ("ecoli", "glass")


def family(name: str) -> str:
    """The source table that a set was cut from, which its name begins with."""
    if source := re.match("kr-vs-k|led7digit|new-thyroid|page-blocks", name):
        return source[0]
    return re.split(r"[-\d]", name)[0]
