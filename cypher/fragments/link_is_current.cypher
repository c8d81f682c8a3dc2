// This link holds now.
// $now: time
it.from_id IS NOT NULL AND {{link_start it}} <= $now
  AND (it.valid_until IS NULL OR it.valid_until > $now)
