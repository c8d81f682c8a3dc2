"""Memory on the frameworks' own extension points. Each module needs its extra."""
