"""A visitor's own data: uploaded, pasted, edited or drawn."""
