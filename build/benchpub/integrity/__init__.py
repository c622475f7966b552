"""What lets a reader check a site: its manifest, signature and differences from another release."""
