"""From a study folder to a site in its place: read, derive, render, scan, hash, swap."""
