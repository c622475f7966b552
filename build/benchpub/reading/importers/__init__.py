"""Other tools' result files in, rows and declarations of a study out. One module a format."""
