CREATE TABLE numbers USING parquet PARTITIONED BY (odd) AS SELECT id, id % 2 AS odd FROM range(0, 4, 1, 1);
SET spark.sql.files.maxPartitionBytes=7MB;
