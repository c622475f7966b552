"""Files in; one validated, allowlisted, redacted `Study` out. Nothing later sees raw input."""
