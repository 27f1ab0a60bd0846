"""How the shipped models are rebuilt from public sources. See docs/models.md."""
