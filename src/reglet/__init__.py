"""OCR for historical print."""
