"""Tests that need the other engines. `make test-engines` runs them."""
