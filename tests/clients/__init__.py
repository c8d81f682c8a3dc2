"""Conversations of the real agent clients with a scripted model, offline."""
