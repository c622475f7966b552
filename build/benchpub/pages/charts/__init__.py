"""Charts, as SVG. Every figure and its wording comes from the method: only geometry is computed here."""

from benchpub.pages.charts.chart import Chart

__all__ = ["Chart"]
