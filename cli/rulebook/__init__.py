"""What the commands about the rulebook share."""
