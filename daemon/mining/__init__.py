"""The sources of candidate rules, a module each."""
