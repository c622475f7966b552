"""Turn private benchmark measurements into a public report that anyone can check."""

__version__ = "0.1.0"
