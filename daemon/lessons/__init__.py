"""What needs a reader: digests, the queue, readings, and the rules and lessons that come of them."""
