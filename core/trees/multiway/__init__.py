"""What ID3 and C4.5 share: information gain, one branch per category, and fractional cases."""
