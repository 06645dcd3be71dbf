"""Plans a run, evaluates its folds and hands the results to the store."""
