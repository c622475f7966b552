"""Figures and Markdown to HTML bodies and SVG. Templates lay out; they do no arithmetic."""
