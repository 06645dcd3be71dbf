"""Single classifiers."""
