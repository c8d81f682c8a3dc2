// The engine's own id of this link, as text.
toString(id(it))
