"""The operations, each defined once, and the daemon that serves them."""
