"""Rules, and what they say about one step. Pure, so that replay, rule tests and hooks agree."""
