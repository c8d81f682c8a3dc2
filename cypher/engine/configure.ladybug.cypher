// Plan every statement afresh. Reused physical plans crash the process on a second COPY, and
// have returned the rows of an earlier call.
CALL enable_cached_prepared_statement = 'none'
