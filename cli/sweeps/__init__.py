"""What `rules sweep` and the queue of unread sessions are made of."""
