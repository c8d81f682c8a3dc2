"""Keeps what happens in a conversation, for those who have chosen that.

`recorder` follows the events and writes the memories, and `telling` answers the agent. `choice` is
the setting, and `progress` is what is noted between two events.
"""
