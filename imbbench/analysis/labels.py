"""Short names for tables and figures, from `--label SPEC=TEXT`."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from imbbench.errors import InputError, unknown
from imbbench.spec.spelling import respell

type Labels = Mapping[str, str] | Iterable[str]


def labelled(labels: Labels, names: Collection[str]) -> dict[str, str]:
    """Each name as it is to be shown. A label for one step applies wherever that step stands.

    >>> labelled(["smote=SMOTE", "knn(k=3)=3-NN"], ["smote+knn(k=3)", "tuned(smote+svm)"])
    {'smote+knn(k=3)': 'SMOTE+3-NN', 'tuned(smote+svm)': 'tuned(SMOTE+svm)'}
    """
    known = {*names, *(step for name in names for step in name.split("+"))}
    known |= {word for name in names for word in re.findall(r"\w+(?![\w=])", name)}
    if isinstance(labels, Mapping):
        pairs = list(labels.items())
    else:
        pairs = [_split(text, known) for text in ([labels] if isinstance(labels, str) else labels)]
    texts = {respell(name, known): text.strip() for name, text in pairs}
    for name, text in texts.items():
        if name not in known:
            raise unknown("name to label:", name, known)
        if not text:
            raise InputError(f"the label of {name} is empty")
    longest_first = "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"
    step = re.compile(rf'(?<![\w."])(?:{longest_first})(?![\w.="])')
    shown = {name: texts.get(name) or step.sub(lambda m: texts[m[0]], name) for name in names}
    for text, count in Counter(shown.values()).items():
        if count > 1:
            raise InputError(f"{count} methods would be labelled {text!r}; each needs its own name")
    return shown


def _split(text: str, known: Collection[str]) -> tuple[str, str]:
    """Both a spec and its label may hold "=", so the cut is where a known name ends."""
    cuts = [(text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == "="]
    if not cuts:
        raise InputError(f"--label takes SPEC=TEXT, such as smote+knn=SMOTE, not {text!r}")
    return next((cut for cut in reversed(cuts) if respell(cut[0], known) in known), cuts[-1])
