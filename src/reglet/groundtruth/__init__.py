"""Making ground truth: aligning transcriptions, exporting line pairs and regularising."""
