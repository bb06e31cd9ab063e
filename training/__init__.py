"""Makes the weights that the product ships. Nothing here is installed with it."""
