"""What all charts share: pieces of Vega-Lite, themes and images."""
