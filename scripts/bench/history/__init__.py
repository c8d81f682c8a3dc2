"""Measures what imported history gives an agent, on clones of real repositories."""
