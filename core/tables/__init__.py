"""Users' own tables: reading them, advising on them and writing results back."""
