"""Ways to pass an experiment on: links, an offline page, a script and a saved file."""
