"""What features and pages draw and serve with: controls, the session, downloads."""
