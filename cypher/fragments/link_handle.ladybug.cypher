// The engine's own id of this link, as text.
CAST(id(it) AS STRING)
