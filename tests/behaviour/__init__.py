"""What users can rely on, whichever engine holds their store."""
