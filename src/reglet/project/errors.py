"""What can go wrong only in a project."""

from reglet.errors import RegletError, UsageError


class NotFoundError(UsageError):
    """There is no such page, line, job or file."""


class ConflictError(RegletError):
    """Somebody else changed the same thing first. Nothing was overwritten."""
