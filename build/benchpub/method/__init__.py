"""The rules of the method, as pure functions from a `Study` to figures. No I/O, no HTML."""
