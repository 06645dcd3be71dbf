"""What each metric means, and its value on one test fold."""
