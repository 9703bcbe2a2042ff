"""Live views: the browser asks for frames over HTTP and paints them, without a Streamlit rerun."""
