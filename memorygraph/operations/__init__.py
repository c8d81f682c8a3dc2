"""Every operation, by subject. `table` lists them all."""
