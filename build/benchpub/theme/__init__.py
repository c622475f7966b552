"""The Material shell around every page: navigation, search and palettes."""
