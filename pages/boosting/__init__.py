"""What the three boosting pages share, and the working of each."""
