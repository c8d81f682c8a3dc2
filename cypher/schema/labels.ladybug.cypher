// The names of all tables, which tell a new store from ours and from a foreign one.
CALL show_tables() RETURN name
