package io.github.planassert.benchmarks.work;

import java.util.List;
import org.apache.spark.sql.SparkSession;

/** The generated tables that the pairs run on. */
final class Shop {
  /** Those that are a thousand times as large in the estimate. The others are lookups. */
  static final List<String> LARGE = List.of("orders", "clicks", "customers", "raw_json", "raw_csv");

  private Shop() {}

  static void create(SparkSession spark) {
    table(
        spark,
        "orders",
        "parquet PARTITIONED BY (day)",
        2_000_000,
        """
        id, pmod(xxhash64(id, 1), 400000) customer, int(pmod(xxhash64(id, 2), 20000)) product,
        int(pmod(xxhash64(id, 3), 500)) store, concat('land', pmod(xxhash64(id, 4), 40)) country,
        concat('state', pmod(xxhash64(id, 5), 5)) status, round(rand(6) * 900, 2) amount, round(rand(7) * 90, 2) tax,
        int(pmod(xxhash64(id, 8), 9)) quantity, timestamp_seconds(1700000000 + id) ts, md5(string(id)) note,
        transform(sequence(0, int(pmod(xxhash64(id, 9), 7))), i -> concat('tag', pmod(xxhash64(id, i), 300))) tags,
        to_json(named_struct('channel', concat('c', id % 7), 'device', concat('d', id % 31), 'coupon', id % 1000,
          'agent', substr(sha1(string(id)), 1, 24))) body,
        int(id / 100000) day""");
    table(
        spark,
        "clicks",
        "parquet PARTITIONED BY (day)",
        3_000_000,
        """
        id click, pmod(xxhash64(id, 11), 400000) customer, int(pmod(xxhash64(id, 12), 5000)) page,
        int(pmod(xxhash64(id, 13), 60000)) millis, concat('https://shop.example/p/', pmod(xxhash64(id, 14), 900000), '?ref=', id % 13) url,
        int(id / 150000) day""");
    table(
        spark,
        "customers",
        "parquet",
        400_000,
        """
        id customer, concat('name', substr(md5(string(id)), 1, 10)) name, concat('segment', id % 8) segment,
        concat('city', pmod(xxhash64(id, 21), 2000)) city, rand(22) score, concat(substr(sha1(string(id)), 1, 14), '@mail.example') email""");
    String raw =
        "id, int(id % 500) store, concat('land', id % 40) country, round(rand(31) * 900, 2) amount, md5(string(id)) note";
    table(spark, "raw_json", "json", 600_000, raw);
    table(spark, "raw_csv", "csv", 600_000, raw);
    table(
        spark,
        "products",
        "parquet",
        20_000,
        "int(id) product, concat('kind', id % 50) category, rand(41) * 100 price");
    table(
        spark,
        "stores",
        "parquet",
        500,
        "int(id) store, concat('store', id) store_name, concat('region', id % 12) region");
    table(
        spark,
        "countries",
        "parquet",
        40,
        "concat('land', id) country, concat('Land ', id) label, rand(51) + 0.5 rate");
    table(spark, "bands", "parquet", 30, "int(id) band, id * 30.0d low, id * 30.0d + 30 high");
  }

  private static void table(
      SparkSession spark, String name, String format, long rows, String columns) {
    spark.sql(
        "CREATE TABLE %s USING %s AS SELECT %s FROM range(0, %d, 1, 2)"
            .formatted(name, format, columns, rows));
    String counted = String.join(", ", spark.table(name).drop("tags").columns());
    spark.sql("ANALYZE TABLE %s COMPUTE STATISTICS FOR COLUMNS %s".formatted(name, counted));
  }
}
