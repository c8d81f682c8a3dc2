// Whether this memory is captured, for comparing with true or false. See index/shelve.
it.is_captured
