"""`--dry-run`: what a plan would fit, and what the store already has."""

from collections import Counter

from imbbench.runner.planning.plan import Plan, peek_pending


def preview(plan: Plan) -> str:
    work = peek_pending(plan)
    by_spec = Counter(spec for item in work for spec in item.specs)
    by_dataset: Counter[str] = Counter()
    for item in work:
        by_dataset[item.data.info.name] += len(item.specs)
    folds = plan.size // len(plan.specs)
    datasets = {p.info.name: len(p.folds) * len(plan.specs) for p in plan.data}
    lines = []
    for title, sizes, to_run in (
        ("data set", datasets, by_dataset),
        ("pipeline", {spec.text: folds for spec in plan.specs}, by_spec),
    ):
        lines.append(f"{'to run':>8} {'stored':>8}  {title}")
        lines += [f"{to_run[n]:8,} {size - to_run[n]:8,}  {n}" for n, size in sizes.items()]
        lines.append("")
    fits = by_spec.total()
    return "\n".join([*lines, f"{fits:,} fits would run; {plan.size - fits:,} are already stored."])
