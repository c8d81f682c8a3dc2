// Add terms that the index does not have.
// $terms: [string]
UNWIND $terms AS term
CREATE (:MemoryTerm {text: term})
