// The first $length characters of this memory's text.
// $length: int
left(it.content, $length)
