"""Jobs that a person starts: set-up, import and export, migration and repair."""
