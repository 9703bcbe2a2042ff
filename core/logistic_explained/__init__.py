"""What explains a logistic fit, but takes no part in it."""
