"""The data set catalogue and the suites."""
