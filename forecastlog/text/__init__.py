"""Numbers, durations and dates as people type them. What could mean two things is refused."""
