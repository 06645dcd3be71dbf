"""What each built-in metric means. The formulas are in `imbbench.metrics`."""

from dataclasses import dataclass

DEFAULT_METRIC = "average_precision"


@dataclass(frozen=True)
class MetricInfo:
    """`thresholded` metrics read `predict`'s labels; the others read the scores."""

    name: str
    summary: str
    higher_is_better: bool = True
    thresholded: bool = False


def _thresholded(name: str, summary: str) -> MetricInfo:
    return MetricInfo(name, summary, thresholded=True)


METRICS = {
    metric.name: metric
    for metric in (
        MetricInfo("average_precision", "Mean precision over the positives, ranked by score"),
        MetricInfo("roc_auc", "Chance that a positive outscores a negative"),
        _thresholded("f1", "Harmonic mean of the positive class's precision and recall"),
        _thresholded("macro_f1", "Mean of both classes' F1"),
        _thresholded("g_mean", "Geometric mean of both classes' recall"),
        _thresholded("mcc", "Matthews correlation between labels and predictions"),
        _thresholded("balanced_accuracy", "Mean of both classes' recall; KEEL calls it AUC"),
        _thresholded("precision", "Share of alerts that are positives"),
        _thresholded("recall", "Share of positives that are alerted"),
        _thresholded("accuracy", "Share of rows predicted correctly"),
        MetricInfo("brier", "Mean squared error of the probabilities", higher_is_better=False),
        MetricInfo("precision_at_k", "Precision among the top k scores, k being the positives"),
        _thresholded("savings", "Share of the cost saved, against alerting on all or on none"),
        MetricInfo(
            "fit_seconds", "Time to fit and score the pipeline alone", higher_is_better=False
        ),
    )
}
