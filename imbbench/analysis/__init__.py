"""From results to findings: score tables, standings, comparisons and verdicts."""
