"""What can be registered, and how plugins are found and loaded."""
