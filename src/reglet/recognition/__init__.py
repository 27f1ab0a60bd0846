"""Reading the text of lines."""
