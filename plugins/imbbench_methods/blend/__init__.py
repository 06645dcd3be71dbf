"""`auto_blend`: unlike models, weighted and calibrated on inner folds."""
