"""The event log, its projections and their queries."""
