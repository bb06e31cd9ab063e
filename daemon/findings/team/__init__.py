"""Bundles of readings and counts that teammates exchange, and the figures that they add up to."""
