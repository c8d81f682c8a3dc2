"""File formats that carry memories in and out."""
