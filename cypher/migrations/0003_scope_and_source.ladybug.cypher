// A memory's end date, scope, pin and source, and the ids that were merged into it.
// Older memories have null in each, which stands for the default.
ALTER TABLE Memory ADD valid_until STRING;
ALTER TABLE Memory ADD scope STRING;
ALTER TABLE Memory ADD pinned BOOL;
ALTER TABLE Memory ADD source STRING;
ALTER TABLE Memory ADD source_kind STRING;
ALTER TABLE Memory ADD source_name STRING;
ALTER TABLE Memory ADD merged_ids STRING[];
