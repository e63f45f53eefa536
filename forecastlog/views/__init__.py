"""Terminal text, plots, JSON and the HTML report. A view lays figures out and computes none."""
