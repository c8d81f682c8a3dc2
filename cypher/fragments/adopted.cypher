// This memory has all our properties. One that another program has only just written does not.
it.version IS NOT NULL
