// Which of these terms the index has.
// $terms: [string]
UNWIND $terms AS wanted
MATCH (t:MemoryTerm {text: wanted})
RETURN t.text AS term
