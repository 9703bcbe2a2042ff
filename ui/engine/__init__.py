"""Parameters, scenes, the cache, figures and text. Nothing here knows Streamlit."""
