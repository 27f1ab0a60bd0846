"""Measures against ground truth. `reglet.evaluate` is the way in, and `output` writes its findings."""
