"""BibTeX for the methods, data sets and tests that a comparison used."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from imbbench.analysis.blocks import one_line
from imbbench.analysis.latex import escape

_TESTS = {
    "ranks": "Demšar (2006). Statistical comparisons of classifiers over multiple data sets. "
    "Journal of Machine Learning Research 7.",
    "corrected t-test": "Nadeau and Bengio (2003). Inference for the generalization error. "
    "Machine Learning 52(3).",
    "wilcoxon": "Wilcoxon (1945). Individual comparisons by ranking methods. "
    "Biometrics Bulletin 1(6).",
    "aligned": "Hodges and Lehmann (1962). Rank methods for combination of independent experiments "
    "in analysis of variance. Annals of Mathematical Statistics 33(2).",
    "quade": "Quade (1979). Using weighted rankings in the analysis of complete blocks with "
    "additive block effects. Journal of the American Statistical Association 74(367).",
    "holm": "Holm (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics 6(2).",
    "shaffer": "Shaffer (1986). Modified sequentially rejective multiple test procedures. "
    "Journal of the American Statistical Association 81(395).",
    "finner": "Finner (1993). On a monotonicity problem in step-down multiple test procedures. "
    "Journal of the American Statistical Association 88(423).",
}
_WORK = re.compile(r"(?P<authors>[^()]+?) \((?P<year>\d{4})[a-z]?\)[.,]? *(?P<rest>.*)")
_NEXT_WORK = re.compile(r"; (?=[^();]+ \(\d{4}[a-z]?\))")
_TITLE = re.compile(r"(?P<title>.+?[^A-Z][.?!])(?: +(?P<venue>.+))?")


def for_tests(pair_test: str, correction: str) -> list[tuple[str, str]]:
    """The (name, citation) pairs of the tests behind a table of results."""
    used = ("ranks", "corrected t-test", pair_test, correction)
    return [(name, _TESTS[name]) for name in used if name in _TESTS]


def bibtex(citations: Iterable[tuple[str, str]]) -> str:
    """An entry for each work in these (name, citation) pairs, keyed as in `chawla2002`.

    "Authors (year). Title. Venue." fills those fields; other text is kept whole.

    >>> print(bibtex([("knn", "Fix and Hodges (1951). Discriminatory analysis. USAF.")]))
    % knn
    @misc{fix1951,
      author = {{Fix} and {Hodges}},
      year = {1951},
      title = {{Discriminatory analysis}},
      howpublished = {{USAF}},
    }
    """
    users: dict[str, dict[str, None]] = {}
    for name, citation in citations:
        for work in filter(None, _NEXT_WORK.split(one_line(citation).strip())):
            users.setdefault(work, {})[name] = None
    entries = []
    taken: Counter[str] = Counter()
    for work, names in sorted(users.items()):
        key, fields = _fields(work, next(iter(names)))
        taken[key] += 1
        key += f"-{taken[key]}" * (taken[key] > 1)
        # BibTeX starts an entry at any "@", also in a comment.
        comment = one_line(", ".join(names)).replace("@", " at ")
        lines = [f"  {field} = {{{text}}}," for field, text in fields.items()]
        entries.append("\n".join([f"% {comment}", f"@misc{{{key},", *lines, "}"]))
    return "\n\n".join(entries)


def _fields(work: str, user: str) -> tuple[str, dict[str, str]]:
    found = _WORK.fullmatch(work)
    if not found:
        return _key(user), {"key": _key(user), "howpublished": _verbatim(work)}
    authors = re.split(r", (?:and )?| and | & ", found["authors"].replace(" et al.", " and others"))
    fields = {
        "author": " and ".join(name if name == "others" else _verbatim(name) for name in authors),
        "year": found["year"],
    }
    titled = _TITLE.fullmatch(found["rest"]) if f"{found['year']})." in work else None
    parts = {"howpublished": found["rest"]}
    if titled:
        parts = {"title": titled["title"], "howpublished": titled["venue"]}
    fields |= {name: _verbatim(text.rstrip(".")) for name, text in parts.items() if text}
    return _key(authors[0]) + found["year"], fields


def _verbatim(text: str) -> str:
    """Braces keep BibTeX from changing the case. It counts them even where they are escaped."""
    escaped = escape(text).replace(r"\{", r"\textbraceleft{}").replace(r"\}", r"\textbraceright{}")
    return f"{{{escaped}}}"


def _key(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", name).lower()) or "work"
