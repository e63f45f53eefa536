"""The machine around the journal: files, cron and desktop notifications."""
