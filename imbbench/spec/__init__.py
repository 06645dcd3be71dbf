"""Pipeline specs: text, steps and estimators."""
