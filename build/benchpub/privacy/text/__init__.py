"""Finds identifiers in text, and replaces them with visible markers.

Most patterns are kept as strings, which `re` compiles on first use. A study without identifiers needs few
of them, and compiling them all would slow every command.
"""
