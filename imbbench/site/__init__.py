"""The leaderboard as static files that need no server."""
