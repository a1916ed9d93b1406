"""What gets an old project running: checking it, installing what it needs, and restoring what it expects."""
