// When this link was recorded.
it.recorded_at
