// The passages nearest in meaning whose memories pass the filter. This reads every vector. With a
// $reach, the filter is tested on only that many of the nearest.
// $reach: count?
MATCH (p:MemoryPassage)
{{with_cosine}}
[[ ORDER BY cosine DESC, id LIMIT $reach ]]
{{nearest_passing}}
