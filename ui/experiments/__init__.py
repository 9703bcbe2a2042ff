"""What-if experiments, for any algorithm page: A beside B, heat maps, learning curves and the log."""
