-- A statement before the query prepares it.
CREATE TEMP VIEW recent AS SELECT * FROM orders WHERE day > dayofyear(current_date());
SELECT label, sum(amount) FROM recent JOIN countries ON country_id = code GROUP BY label;
