"""Reads verdicts from scorecards and JUnit reports, and appends them to a study."""
