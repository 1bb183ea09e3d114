CREATE TABLE orders (order_id BIGINT, country_id BIGINT, customer_id BIGINT, amount BIGINT, note STRING, day INT)
  USING parquet PARTITIONED BY (day);
CREATE TABLE countries (code BIGINT, old_code BIGINT, label STRING) USING parquet;
CREATE TABLE customers (cust_id BIGINT, segment INT, joined TIMESTAMP, address STRUCT<city: STRING, zip: INT>)
  USING parquet;
CREATE TABLE calendar (cal_day INT, kind STRING) USING parquet;
CREATE TABLE debits (account BIGINT, paid BIGINT) USING parquet CLUSTERED BY (account) INTO 4 BUCKETS;
CREATE TABLE credits (account BIGINT, received BIGINT) USING parquet CLUSTERED BY (account) INTO 4 BUCKETS;
CREATE TABLE refunds (account INT, repaid BIGINT) USING parquet CLUSTERED BY (account) INTO 4 BUCKETS;
CREATE TABLE fees (account BIGINT, charged BIGINT) USING parquet CLUSTERED BY (account) INTO 6 BUCKETS;
