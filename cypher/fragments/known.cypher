// The store had this memory at $known_at.
// $known_at: time?
true [[ AND it.created_at <= $known_at ]]
