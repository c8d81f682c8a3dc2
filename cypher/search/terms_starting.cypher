// The terms with this beginning, for completing and correcting a word.
// $prefix: string
// $max_length: int
MATCH (t:MemoryTerm)
WHERE t.text STARTS WITH $prefix AND size(t.text) <= $max_length
RETURN t.text AS term
