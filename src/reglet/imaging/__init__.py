"""Decoding and preparing images."""
