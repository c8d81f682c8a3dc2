// What ranking needs to know about the text of turns in a conversation.
// $ids: [string]
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
[[ WHERE {{visible m}} ]]
RETURN m.id AS id, size(m.content) AS length, left(m.content, 40) AS opening,
       m.content CONTAINS '?' AS asks
