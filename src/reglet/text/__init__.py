"""Graphemes, normalisation and alignment."""
