"""Miners of what is done again and again without being a mistake."""
