// What ranking needs to know about the text of turns in a conversation. Memgraph counts bytes, and
// could cut a character in half, so the whole text is given, without its length.
// $ids: [string]
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
[[ WHERE {{visible m}} ]]
RETURN m.id AS id, null AS length, m.content AS opening, m.content CONTAINS '?' AS asks
