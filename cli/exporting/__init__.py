"""What `rules export` is made of."""
