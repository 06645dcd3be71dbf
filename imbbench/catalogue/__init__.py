"""What can be asked for by name: data sets, suites, studies and downloads."""
