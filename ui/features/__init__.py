"""What plugs into every page. No feature imports another."""
