// At least the first $length characters of this memory's text. Memgraph counts bytes, and could
// cut a character in half, so this is the whole text.
// $length: int
CASE WHEN $length > 0 THEN it.content ELSE '' END
