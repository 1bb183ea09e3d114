-- The third statement is wrong on its second line.
CREATE TABLE a (id INT) USING parquet;

CREATE TABLE b (id INT) USING parquet; SELECT id
FROM nowhere;
