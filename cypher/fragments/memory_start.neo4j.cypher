// When this memory began to hold, for asking whether that was before some time. Nearly all pass
// that test, but the planner expects few to. The coalesce keeps it from the index on valid_from.
coalesce(it.valid_from, 'never')
