"""Words each answer for an agent, within a budget, keeping the marker lines that scripts match."""
