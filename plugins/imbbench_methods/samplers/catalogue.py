"""Registers the samplers."""

from imbbench import Registry

_HERE = "imbbench_methods.samplers"
_K_NEIGHBORS = {"k_neighbors": (3, 5, 9)}
_N_NEIGHBORS = {"n_neighbors": (3, 5, 9)}
_SMOTE = (
    "Chawla, Bowyer, Hall and Kegelmeyer (2002). SMOTE: synthetic minority "
    "over-sampling technique. Journal of Artificial Intelligence Research 16."
)
_BATISTA = (
    "Batista, Prati and Monard (2004). A study of the behavior of several methods "
    "for balancing machine learning training data. ACM SIGKDD Explorations 6(1)."
)


def register(registry: Registry) -> None:
    _register_classic_smotes(registry)
    _register_smote_variants(registry)
    _register_other_oversamplers(registry)
    _register_undersamplers(registry)
    _register_cleaners(registry)


def _register_classic_smotes(registry: Registry) -> None:
    registry.sampler(
        "smote",
        f"{_HERE}.smote:SMOTE",
        summary="Interpolates between neighbouring minority rows",
        citation=_SMOTE,
        space=_K_NEIGHBORS,
        multiclass=True,
    )
    registry.sampler(
        "smote_nc",
        f"{_HERE}.smote_nc:SMOTENC",
        summary="SMOTE that keeps categories whole",
        citation=_SMOTE,
        space=_K_NEIGHBORS,
        multiclass=True,
    )
    registry.sampler(
        "borderline_smote",
        f"{_HERE}.smote:BorderlineSMOTE",
        summary="SMOTE from minority rows on the class border",
        citation="Han, Wang and Mao (2005). Borderline-SMOTE: a new over-sampling method in "
        "imbalanced data sets learning. ICIC.",
        space=_K_NEIGHBORS,
        multiclass=True,
    )
    registry.sampler(
        "adasyn",
        f"{_HERE}.smote:ADASYN",
        summary="SMOTE with more rows where the majority is near",
        citation="He, Bai, Garcia and Li (2008). ADASYN: adaptive synthetic sampling approach "
        "for imbalanced learning. IJCNN.",
        space=_N_NEIGHBORS,
        multiclass=True,
    )
    registry.sampler(
        "svm_smote",
        f"{_HERE}.smote:SVMSMOTE",
        summary="SMOTE from an SVM's minority support vectors",
        citation="Nguyen, Cooper and Kamei (2011). Borderline over-sampling for imbalanced data "
        "classification. International Journal of Knowledge Engineering and Soft Data "
        "Paradigms 3(1).",
        space=_K_NEIGHBORS,
        multiclass=True,
    )
    registry.sampler(
        "kmeans_smote",
        f"{_HERE}.smote:KMeansSMOTE",
        summary="SMOTE inside clusters that are safe for the minority",
        citation="Douzas, Bacao and Last (2018). Improving imbalanced learning through a "
        "heuristic oversampling method based on k-means and SMOTE. Information Sciences "
        "465.",
        multiclass=True,
    )


def _register_smote_variants(registry: Registry) -> None:
    registry.sampler(
        "safe_level_smote",
        f"{_HERE}.safe_level:SafeLevelSMOTE",
        summary="SMOTE that stays near the safer of the two parents",
        citation="Bunkhumpornpat, Sinapiromsaran and Lursinsap (2009). Safe-Level-SMOTE: "
        "safe-level-synthetic minority over-sampling technique for handling the class "
        "imbalanced problem. PAKDD.",
        space=_K_NEIGHBORS,
        multiclass=True,
    )
    registry.sampler(
        "msmote",
        f"{_HERE}.msmote:MSMOTE",
        summary="SMOTE that skips noise and keeps border rows to their nearest partner",
        citation="Hu, Liang, Ma and He (2009). MSMOTE: improving classification performance when "
        "training data is imbalanced. Workshop on Computer Science and Engineering.",
        space=_K_NEIGHBORS,
        multiclass=True,
    )
    registry.sampler(
        "tempc_ssmote",
        f"{_HERE}.tempc:TempCSSMOTE",
        summary="Safe-Level-SMOTE that balances only the hard region around the minority",
        citation="X. Y. Xu, thesis (TempC-SSMOTE)",
        reconstruction="Only an excerpt of the thesis was available. The hard region, which is the "
        "minority and each minority row's nearest majority rows, is our definition.",
        space=_K_NEIGHBORS,
    )
    registry.sampler(
        "smom",
        f"{_HERE}.smom:SMOM",
        summary="SMOTE that avoids directions which cross other classes",
        citation="Zhu, Lin and Liu (2017). Synthetic minority oversampling technique for "
        "multiclass imbalance problems. Pattern Recognition 72.",
        reconstruction="The paper was not available in full. The partners' weights follow another "
        "implementation's, and the clusters are our reading.",
        space={"k_neighbors": (5, 12)},
        multiclass=True,
    )
    registry.sampler(
        "knn_smote",
        f"{_HERE}.knn_smote:KNNSMOTE",
        summary="Keeps the SMOTE rows that a vote of the nearest real rows calls minority",
        citation="Ju, Chen and Bao (2021). kNN-SMOTE-LSTM. doi:10.12341/jssms14145",
        reconstruction="Only the abstract was available. The vote among real rows is our "
        "definition of its sampling stage, and the LSTM is left out.",
        space=_K_NEIGHBORS,
    )
    registry.sampler(
        "polynom_fit_smote",
        f"{_HERE}.polynom_fit:PolynomFitSMOTE",
        summary="Evenly spaced rows on lines from the minority rows to their mean",
        citation="Gazzah and Essoukri Ben Amara (2008). New oversampling approaches based on "
        "polynomial fitting for imbalanced data sets. doi:10.1109/DAS.2008.74",
        space={"topology": ("star", "bus", "mesh")},
        multiclass=True,
    )
    registry.sampler(
        "prowsyn",
        f"{_HERE}.prowsyn:ProWSyn",
        summary="Interpolates inside levels of nearness to the majority, most in the nearest",
        citation="Barua, Islam and Murase (2013). ProWSyn: proximity weighted synthetic "
        "oversampling technique for imbalanced data set learning. PAKDD.",
        space={"theta": (0.1, 1.0, 2.0)},
        multiclass=True,
    )


def _register_other_oversamplers(registry: Registry) -> None:
    registry.sampler(
        "random_over",
        "imblearn.over_sampling:RandomOverSampler",
        summary="Copies minority rows at random",
        citation=_BATISTA,
        multiclass=True,
    )
    registry.sampler(
        "mdo",
        f"{_HERE}.mdo:MDO",
        summary="New rows at the minority rows' Mahalanobis distances from their mean",
        citation="Abdi and Hashemi (2016). To combat multi-class imbalanced problems by means of "
        "over-sampling techniques. IEEE TKDE 28(1).",
        space=_K_NEIGHBORS,
        multiclass=True,
    )
    registry.sampler(
        "gan",
        f"{_HERE}.gan:GANOversampler",
        summary="Draws minority rows from a generative adversarial network",
        citation="Mo, Gai and Fan (2019). GAN-AdaBoost-DT. "
        "doi:10.11772/j.issn.1001-9081.2018061382",
        reconstruction="The excerpt that was available gives no architecture or training settings; "
        "ours are two 64-unit layers in each network, a discriminator that judges pairs of "
        "rows, a penalty on the mean and 1,000 Adam steps.",
        requires={"torch": 'pip install ".[gan]"'},
    )


def _register_undersamplers(registry: Registry) -> None:
    registry.sampler(
        "random_under",
        "imblearn.under_sampling:RandomUnderSampler",
        summary="Drops majority rows at random",
        citation=_BATISTA,
        multiclass=True,
    )
    registry.sampler(
        "near_miss",
        f"{_HERE}.under:NearMiss",
        summary="Keeps majority rows by their distance to the minority (version 1, 2 or 3)",
        citation="Zhang and Mani (2003). kNN approach to unbalanced data distributions: a case "
        "study involving information extraction. ICML Workshop on Learning from "
        "Imbalanced Data Sets.",
        space={"version": (1, 2, 3)},
        multiclass=True,
    )
    registry.sampler(
        "cluster_centroids",
        f"{_HERE}.under:ClusterCentroids",
        summary="Replaces the majority with k-means centres",
        citation="Lin, Tsai, Hu and Jhang (2017). Clustering-based undersampling in "
        "class-imbalanced data. Information Sciences 409–410.",
        space={"voting": ("soft", "hard")},
        multiclass=True,
    )
    registry.sampler(
        "overlap_under",
        f"{_HERE}.overlap_under:OverlapUnderSampler",
        summary="Keeps the majority rows with the most minority neighbours",
        citation="After class-overlap undersampling (Wu and others)",
        reconstruction="Only the abstract was available. The measure of overlap is ours, and the "
        "denoising and the fuzzy SVM are left out.",
        space=_N_NEIGHBORS,
    )


def _register_cleaners(registry: Registry) -> None:
    registry.sampler(
        "tomek",
        f"{_HERE}.cleaning:TomekLinks",
        summary="Drops majority rows that are mutual nearest neighbours with a minority row",
        citation="Tomek (1976). Two modifications of CNN. IEEE Transactions on Systems, Man, and "
        "Cybernetics 6(11).",
        multiclass=True,
    )
    registry.sampler(
        "enn",
        f"{_HERE}.cleaning:EditedNearestNeighbours",
        summary="Drops majority rows that have a minority neighbour",
        citation="Wilson (1972). Asymptotic properties of nearest neighbor rules using edited "
        "data. IEEE Transactions on Systems, Man, and Cybernetics 2(3).",
        space=_N_NEIGHBORS,
        multiclass=True,
    )
    registry.sampler(
        "ncr",
        f"{_HERE}.cleaning:NeighbourhoodCleaningRule",
        summary="Drops majority rows that are outvoted or that outvote a minority row",
        citation="Laurikkala (2001). Improving identification of difficult small classes by "
        "balancing class distribution. Artificial Intelligence in Medicine in Europe.",
        space=_N_NEIGHBORS,
        multiclass=True,
    )
    registry.sampler(
        "smote_enn",
        f"{_HERE}.combined:SMOTEENN",
        summary="SMOTE, then drops rows that have a neighbour of the other class",
        citation=_BATISTA,
        space={"clean": ("all", "majority_vote")},
        multiclass=True,
    )
    registry.sampler(
        "smote_tomek",
        f"{_HERE}.combined:SMOTETomek",
        summary="SMOTE, then drops both rows of each Tomek link",
        citation=_BATISTA,
        space=_K_NEIGHBORS,
        multiclass=True,
    )
