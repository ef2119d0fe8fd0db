"""Results as text, HTML, CSV, Markdown and Vega-Lite specs."""
