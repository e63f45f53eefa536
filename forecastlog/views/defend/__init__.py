"""What `fl defend` prints."""
