"""What makes the climb up a logistic likelihood quick on large and badly scaled tables."""
