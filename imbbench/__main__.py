"""`python -m imbbench`."""

from imbbench.cli import main

main()
