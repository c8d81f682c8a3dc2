"""Every operation, by subject. Each declares itself with one of the decorators of `table`."""
