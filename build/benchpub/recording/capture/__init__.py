"""Provides `benchpub capture`, which adds screenshots of a run's app to the showcase."""
