"""`python -m carole`."""

from carole.cli import main

main()
