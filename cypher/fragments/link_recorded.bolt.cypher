// When this link was recorded. memorygraphMCP stored a datetime here, which cannot be compared
// with text, so adopt/fill_links gives it a twin in text.
coalesce(it.recorded_at_text, it.recorded_at)
