// When this memory began to hold, for asking whether that was before some time.
it.valid_from
