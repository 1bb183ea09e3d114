CREATE TABLE orders (order_id BIGINT, store_id INT, country STRING, amount DECIMAL(10, 2), day DATE)
  USING parquet PARTITIONED BY (day);
CREATE TABLE stores (store_id INT, store_name STRING) USING parquet;
CREATE TABLE countries (country STRING, country_name STRING) USING parquet;
