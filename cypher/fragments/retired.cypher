// This memory is done, no longer true or expired. As text, 'never' comes after every time.
// $now: time
(coalesce(it.valid_until, 'never') <= $now)
