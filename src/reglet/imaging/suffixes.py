"""The names that scans go by."""

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".jp2", ".jpx", ".j2k", ".jpf", ".webp")
SCAN_SUFFIXES = (*IMAGE_SUFFIXES, ".pdf")
