"""The server, and the frame around every page. It is given the pages and the features."""
