"""One module a file format. Each gives a `Sheet`: headers, and cells as the text that was written."""
