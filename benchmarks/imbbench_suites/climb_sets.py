"""The 73 OpenML sets of the CLIMB benchmark (Liu et al., NeurIPS 2025), with its counts."""

from typing import NamedTuple


class ClimbSet(NamedTuple):
    """`family` is ours, judged from names and counts. By default it is the set's name."""

    number: int
    name: str
    rows: int
    classes: int
    smallest_class: int
    family: str = ""


SETS = [
    ClimbSet(45717, "bwin_amlb", 530, 2, 176),
    ClimbSet(1046, "mozilla4", 15_545, 2, 5_108),
    ClimbSet(1054, "mc2", 161, 2, 52, "nasa-mdp"),
    ClimbSet(1511, "wholesale-customers", 440, 2, 142),
    ClimbSet(1524, "vertebra-column", 310, 2, 100),
    ClimbSet(43904, "law-school-admission-bianry", 20_800, 2, 6_694),
    ClimbSet(833, "bank32nh", 8_192, 2, 2_543),
    ClimbSet(846, "elevators", 16_599, 2, 5_130),
    ClimbSet(735, "cpu_small", 8_192, 2, 2_477, "comp-activ"),
    ClimbSet(46503, "credit_approval_classification", 1_000, 2, 300, "german"),
    ClimbSet(843, "house_8l", 22_784, 2, 6_744, "census-house"),
    ClimbSet(821, "house_16h", 22_784, 2, 6_744, "census-house"),
    ClimbSet(1489, "phoneme", 5_404, 2, 1_586),
    ClimbSet(41945, "ilpd-numeric", 583, 2, 167),
    ClimbSet(1490, "planning-relax", 182, 2, 52),
    ClimbSet(41150, "miniboone", 130_064, 2, 36_499),
    ClimbSet(733, "machine_cpu", 209, 2, 56, "cpu-performance"),
    ClimbSet(42178, "telco-customer-churn", 7_043, 2, 1_869),
    ClimbSet(43, "haberman", 306, 2, 81, "haberman"),
    ClimbSet(994, "vehicle", 846, 2, 218, "vehicle"),
    ClimbSet(796, "cpu", 209, 2, 53, "cpu-performance"),
    ClimbSet(41156, "ada", 4_147, 2, 1_029, "adult"),
    ClimbSet(45068, "adult", 48_842, 2, 11_687, "adult"),
    ClimbSet(1464, "blood-transfusion-service-center", 748, 2, 178),
    ClimbSet(42477, "default-of-credit-card-clients", 30_000, 2, 6_636),
    ClimbSet(46362, "customer_churn_classification", 175_028, 2, 36_957),
    ClimbSet(1600, "spectf", 267, 2, 55, "spectf"),
    ClimbSet(43439, "medical-appointment-no-shows", 110_527, 2, 22_319),
    ClimbSet(976, "japanesevowels", 9_961, 2, 1_614),
    ClimbSet(43893, "ibm-employee-attrition", 1_470, 2, 237),
    ClimbSet(1475, "first-order-theorem-proving", 6_118, 6, 486),
    ClimbSet(1508, "user-knowledge", 403, 5, 24),
    ClimbSet(45560, "online-shoppers-intention", 12_330, 2, 1_908),
    ClimbSet(1067, "kc1", 2_109, 2, 326, "nasa-mdp"),
    ClimbSet(1506, "thoracic-surgery", 470, 2, 70),
    ClimbSet(44232, "uci_churn", 3_333, 2, 483),
    ClimbSet(949, "arsenic-female-bladder", 559, 2, 80),
    ClimbSet(45067, "okcupid_stem", 26_677, 3, 2_814),
    ClimbSet(40671, "ecoli", 327, 5, 20, "ecoli"),
    ClimbSet(1049, "pc4", 1_458, 2, 178, "nasa-mdp"),
    ClimbSet(1558, "bank-marketing", 4_521, 2, 521, "bank_marketing"),
    ClimbSet(43903, "diabetes-130-hospitals_fairlearn", 101_766, 2, 11_357),
    ClimbSet(45548, "otto-group-product-classification-challenge", 61_878, 9, 1_929),
    ClimbSet(43925, "eucalyptus", 4_331, 4, 259),
    ClimbSet(1019, "pendigits", 10_992, 2, 1_144, "pen_digits"),
    ClimbSet(1050, "pc3", 1_563, 2, 160, "nasa-mdp"),
    ClimbSet(1021, "page-blocks-bin", 5_473, 2, 560, "page-blocks"),
    ClimbSet(980, "optdigits", 5_620, 2, 572, "optical_digits"),
    ClimbSet(1020, "mfeat-karhunen", 2_000, 2, 200, "mfeat"),
    ClimbSet(971, "mfeat-fourier", 2_000, 2, 200, "mfeat"),
    ClimbSet(995, "mfeat-zernike", 2_000, 2, 200, "mfeat"),
    ClimbSet(45558, "pulsar-dataset-htru2", 17_898, 2, 1_639),
    ClimbSet(1016, "vowel", 990, 2, 90, "vowel"),
    ClimbSet(1565, "heart-h", 294, 5, 15),
    ClimbSet(1068, "pc1", 1_109, 2, 77, "nasa-mdp"),
    ClimbSet(45562, "seismic-bumps", 2_584, 2, 170),
    ClimbSet(1487, "ozone-level-8hr", 2_534, 2, 160, "ozone_level"),
    ClimbSet(41671, "microaggregation2", 20_000, 5, 743),
    ClimbSet(41946, "sick_numeric", 3_772, 2, 231, "thyroid_sick"),
    ClimbSet(46281, "insurance_company", 9_822, 2, 586, "coil_2000"),
    ClimbSet(40983, "wilt", 4_839, 2, 261),
    ClimbSet(1217, "click_prediction_small", 149_639, 2, 6_690),
    ClimbSet(41168, "jannis", 83_733, 4, 1_687),
    ClimbSet(977, "letter", 20_000, 2, 813, "letter_img"),
    ClimbSet(1509, "walking-activity", 149_332, 22, 911),
    ClimbSet(41169, "helena", 65_196, 100, 111),
    ClimbSet(310, "mammography", 11_183, 2, 260, "mammography"),
    ClimbSet(40713, "dis", 3_772, 2, 58, "thyroid_sick"),
    ClimbSet(40900, "satellite", 5_100, 2, 75, "satimage"),
    ClimbSet(43551, "employee-turnover-at-techco", 34_452, 2, 494),
    ClimbSet(30, "page-blocks", 5_473, 5, 28, "page-blocks"),
    ClimbSet(40707, "allbp", 3_772, 3, 14, "thyroid_sick"),
    ClimbSet(42397, "creditcardfrauddetection", 284_807, 2, 492, "creditcard"),
]
