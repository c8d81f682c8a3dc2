// When this link began to hold. memorygraphMCP stored a datetime here, which cannot be compared
// with text, so adopt/fill_links gives it a twin in text.
coalesce(it.valid_from_text, it.valid_from)
