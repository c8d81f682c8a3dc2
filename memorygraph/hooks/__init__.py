"""What an agent is told, unasked, when something happens in its client."""
