"""The views that algorithm pages share. Each turns a scene into a picture."""
