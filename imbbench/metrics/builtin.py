"""Registers the built-in metrics, as a plugin would. The formulas are in `formulas`."""

from imbbench.metrics.info import MetricInfo
from imbbench.plugins.entries import MetricEntry, Reads
from imbbench.plugins.hookspecs import hookimpl
from imbbench.plugins.registry import Registry

_STANDARD: tuple[tuple[str, Reads, str], ...] = (
    ("average_precision", "curve", "Mean precision over the positives, ranked by score"),
    ("roc_auc", "curve", "Chance that a positive outscores a negative"),
    ("f1", "counts", "Harmonic mean of the positive class's precision and recall"),
    ("macro_f1", "counts", "Mean of the classes' F1"),
    ("g_mean", "counts", "Geometric mean of the classes' recall"),
    ("mcc", "counts", "Matthews correlation between labels and predictions"),
    ("balanced_accuracy", "counts", "Mean of the classes' recall; KEEL calls it AUC"),
    ("precision", "counts", "Share of alerts that are positives"),
    ("recall", "counts", "Share of positives that are alerted"),
    ("accuracy", "counts", "Share of rows predicted correctly"),
    ("brier", "probabilities", "Mean squared error of the probabilities"),
    ("precision_at_k", "curve", "Precision among the top k scores; by default, k is the positives"),
    ("savings", "costs", "Share of the cost saved, against alerting on all or on none"),
    ("fit_seconds", "clock", "Time to fit and score the pipeline alone"),
)
_ON_REQUEST: tuple[tuple[str, Reads, str], ...] = (
    ("recall_at_fpr", "curve", "Highest recall within a false-positive rate"),
    ("recall_at_k", "curve", "Share of positives among the top k scores"),
    ("f_beta", "counts", "F-measure in which recall counts beta times as much as precision"),
    ("money_saved", "costs", "Cost saved on a test fold, against alerting on all or on none"),
)
#: What a run on a user's own table measures unasked, beside the standard metrics.
ANALYST_METRICS = ("recall_at_fpr(0.01)", "recall_at_k(100)", "precision_at_k(100)", "f_beta(2)")


@hookimpl
def imbbench_register(registry: Registry) -> None:
    for name, reads, summary in (*_STANDARD, *_ON_REQUEST):
        registry.metric(
            name,
            f"imbbench.metrics.formulas:{name}",
            summary=summary,
            reads=reads,
            higher_is_better=name not in ("brier", "fit_seconds"),
            multiclass=reads != "costs",
        )


def _standard_entries() -> dict[str, MetricEntry]:
    imbbench_register(registry := Registry())
    return {name: registry.metrics[name] for name, _, _ in _STANDARD}


#: The metrics that every export has a column for, in its order.
STANDARD = _standard_entries()
METRICS = {
    name: MetricInfo(name, entry.summary, entry.higher_is_better, entry.thresholded)
    for name, entry in STANDARD.items()
}
