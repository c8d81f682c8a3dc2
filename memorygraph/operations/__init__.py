"""Every operation, by subject. Each declares itself with a decorator of `runtime/registry.py`."""
