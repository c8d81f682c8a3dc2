// How many links there are, and how many of them have ended.
// $now: time
MATCH (:Memory)-[r]->(:Memory)
RETURN count(*) AS total, count(CASE WHEN r.valid_until <= $now THEN 1 END) AS ended
