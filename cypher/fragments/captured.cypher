// This memory was captured from a commit or a conversation, and nobody has pinned it since.
(coalesce(it.source_kind, '') IN ['commit', 'conversation'] AND NOT coalesce(it.pinned, false))
