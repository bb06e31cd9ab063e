"""Loading rules, trying them on cases, and replaying them over sessions."""
