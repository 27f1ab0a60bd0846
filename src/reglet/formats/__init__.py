"""File formats, to and from the page model."""
