// Functions that people know from Neo4j, for the console. No query of ours needs them.
// A macro must have no CASE and no default argument: the engine could not open the file again.
CREATE MACRO datetime(text) AS CAST(CAST(text AS TIMESTAMP_TZ) AS TIMESTAMP);
CREATE MACRO toString(value) AS CAST(value AS STRING);
CREATE MACRO toInteger(value) AS CAST(CAST(value AS DOUBLE) - CAST(value AS DOUBLE) % 1 AS INT64);
CREATE MACRO toFloat(value) AS CAST(value AS DOUBLE);
CREATE MACRO split(text, separator) AS string_split(text, separator);
CREATE MACRO head(items) AS list_any_value(nullif(items, []));
CREATE MACRO last(items) AS list_any_value(nullif(list_reverse(items), []));
CREATE MACRO elementId(element) AS CAST(id(element) AS STRING);
