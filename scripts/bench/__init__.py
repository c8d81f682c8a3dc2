"""Measures recall quality, speed and memory, for us and for the peers that install."""
