"""What-if experiments: many splits, learning curves, what two models share, and the time of a fit."""
