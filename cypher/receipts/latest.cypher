// The time of the last write.
MATCH (r:Receipt)
RETURN max(r.written_at) AS written_at
