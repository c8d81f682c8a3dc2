// When this link began to hold.
it.valid_from
