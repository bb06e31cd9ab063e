"""From transcripts to the log: positions, redaction, repository identity and turn signals."""
