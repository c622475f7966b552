"""Find and redact identifiers in text, tables and images."""
