"""Rules from file to book: loading, examples, replay, conflicts, filing, states and live fires."""
