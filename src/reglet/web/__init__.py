"""The workbench's server: routes over `reglet.project`, and the built front end."""
