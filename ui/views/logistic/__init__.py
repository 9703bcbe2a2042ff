"""The views of the logistic regression page."""
