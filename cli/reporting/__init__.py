"""The report's sections, for the terminal, the page and scripts."""
