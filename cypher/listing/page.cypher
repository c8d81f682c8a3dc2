// The first of the selected memories. One of the $by parameters is true, and so is $rising or
// $falling. The others are null. LadybugDB crashes if a SKIP goes far past the last row.
// Without a $limit, it gives them all.
// $by_created: bool?
// $by_valid_from: bool?
// $by_updated: bool?
// $by_importance: bool?
// $by_title: bool?
// $rising: bool?
// $falling: bool?
// $limit: count?
MATCH (m:Memory)
WHERE {{visible m}} AND {{selected m}}
RETURN m.id AS id, m.created_at AS created_at,
  [[ CASE WHEN $by_created THEN m.created_at END ]]
  [[ CASE WHEN $by_valid_from THEN m.valid_from END ]]
  [[ CASE WHEN $by_updated THEN m.updated_at END ]]
  [[ CASE WHEN $by_importance THEN m.importance END ]]
  [[ CASE WHEN $by_title THEN toLower(m.title) END ]] AS rank
  [[ , $rising AS rising ORDER BY rank, created_at, id ]]
  [[ , $falling AS falling ORDER BY rank DESC, created_at DESC, id ]]
[[ LIMIT $limit ]]
