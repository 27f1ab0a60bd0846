"""Training models. The only package that imports PyTorch."""
