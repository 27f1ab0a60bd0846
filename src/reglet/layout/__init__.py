"""Finding lines, regions and reading order."""
