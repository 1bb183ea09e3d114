SELECT country_name, count(*) AS orders
FROM orders JOIN countries USING (country)
GROUP BY country_name
