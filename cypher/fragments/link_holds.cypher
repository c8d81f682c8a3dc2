// This link holds at some time from $earliest to $latest, by what the store knew at $known_at.
// An end that was recorded later than that does not count. A null lifts its bound. As text, 'never'
// comes after every time.
// $earliest: time?
// $latest: time?
// $known_at: time?
it.from_id IS NOT NULL
  [[ AND {{link_recorded it}} <= $known_at ]]
  [[ AND {{link_start it}} <= $latest ]]
  [[ AND coalesce(
    [[ CASE WHEN it.end_recorded_at > $known_at THEN coalesce(it.planned_until, 'never') END, ]]
    it.valid_until, 'never') > $earliest ]]
