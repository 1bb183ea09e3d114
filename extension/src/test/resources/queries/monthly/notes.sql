SELECT substr(note, 1, 3), count(*) FROM orders GROUP BY 1
