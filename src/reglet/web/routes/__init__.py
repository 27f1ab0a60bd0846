"""The routes, by what they concern. All but the session's belong to one project."""
