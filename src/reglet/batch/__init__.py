"""Reading many pages, on all cores. Importing this package loads no model and no image library."""
