package io.github.planassert.formats.delta;

import io.github.planassert.internal.spark.formats.DeltaTables;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.types.StructType;

/** A join of two filtered tables, of any kinds. Each day has twice the rows of the one before. */
record RandomJoin(Part left, Part right, String type, boolean grouped, boolean hinted) {
  private static final List<String> BY_DAY =
      List.of("sales", "events", "lake", "clicks", "ice.shop.days", "landed");
  private static final List<String> BY_TIME = List.of("stamped", "ice.shop.hidden");
  private static final String ROWS =
      " SELECT id k, md5(string(id)) v, int(log2(id + 2)) day FROM range(0, %d, 1, 1)";
  private static final String TIMED =
      " SELECT k, v, timestamp_seconds(1767225600 + day * 86400 + k %% 60) at FROM (" + ROWS + ")";

  private static final String TEXT_AT = " ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '";

  record Part(String table, String filter, boolean narrow) {
    Dataset<Row> in(SparkSession spark, Path root) {
      Dataset<Row> rows =
          (table.equals("clicks") ? spark.read().parquet(root + "/clicks") : spark.table(table))
              .filter(filter);
      return narrow ? rows.select("k") : rows;
    }

    /** A log has no types for Iceberg and Hive. */
    boolean hasTypesInLogs() {
      return !table.matches("ice\\..*|landed|notes");
    }
  }

  static void makeTable(String name, SparkSession spark, Path root) {
    switch (name) {
      case "sales" -> {
        create(spark, "sales USING parquet PARTITIONED BY (day)", 4000);
        spark.sql("ANALYZE TABLE sales COMPUTE STATISTICS");
      }
      case "medium" -> {
        create(spark, "medium USING orc", 1500);
        spark.sql("ANALYZE TABLE medium COMPUTE STATISTICS NOSCAN");
      }
      case "events" -> create(spark, "events USING orc PARTITIONED BY (day)", 300);
      case "lake" -> create(spark, "lake USING delta PARTITIONED BY (day)", 3000);
      case "debits" -> create(spark, "debits USING parquet CLUSTERED BY (k) INTO 4 BUCKETS", 2000);
      case "credits" -> create(spark, "credits USING parquet CLUSTERED BY (k) INTO 4 BUCKETS", 900);
      case "tiny" -> create(spark, "tiny USING parquet", 20);
      case "ice.shop.days" ->
          create(spark, "ice.shop.days USING iceberg PARTITIONED BY (day)", 3000);
      case "ice.shop.flat" -> create(spark, "ice.shop.flat USING iceberg", 700);
      case "ice.shop.hidden" ->
          spark.sql(
              "CREATE TABLE ice.shop.hidden USING iceberg PARTITIONED BY (days(at), bucket(2, k)) AS"
                  + TIMED.formatted(2000));
      case "clicks" ->
          spark.sql(ROWS.formatted(1000)).write().partitionBy("day").parquet(root + "/clicks");
      case "stamped" -> {
        DeltaTables.create(
            spark,
            Identifier.of(new String[] {"default"}, "stamped"),
            StructType.fromDDL("k BIGINT, v STRING, at TIMESTAMP, date DATE"),
            Map.of("date", "CAST(at AS DATE)"),
            List.of("date"),
            Map.of());
        spark
            .sql(TIMED.formatted(2000))
            .write()
            .format("delta")
            .mode("append")
            .saveAsTable("stamped");
      }
      // The files of these two land after the metastore has heard of them.
      case "notes" -> {
        spark.sql(
            "CREATE EXTERNAL TABLE notes (k BIGINT, v STRING, day INT)"
                + TEXT_AT
                + root
                + "/notes'");
        spark.sql(ROWS.formatted(3000)).write().mode("append").csv(root + "/notes");
      }
      case "landed" -> {
        spark.sql(
            "CREATE EXTERNAL TABLE landed (k BIGINT, v STRING) PARTITIONED BY (day INT)"
                + TEXT_AT
                + root
                + "/landed'");
        spark.sql(
            "ALTER TABLE landed ADD PARTITION (day = 2) PARTITION (day = 5) PARTITION (day = 10)");
        spark
            .sql(ROWS.formatted(2000))
            .write()
            .mode("append")
            .partitionBy("day")
            .csv(root + "/landed");
        spark.sql("MSCK REPAIR TABLE landed");
      }
      default -> throw new IllegalArgumentException(name);
    }
  }

  private static void create(SparkSession spark, String table, int rows) {
    spark.sql("CREATE TABLE " + table + " AS" + ROWS.formatted(rows));
  }

  static RandomJoin next(Random random, List<String> tables) {
    Part left = part(random, tables);
    Part right =
        part(random, tables.stream().filter(table -> !table.equals(left.table())).toList());
    return new RandomJoin(
        left,
        right,
        pick(random, List.of("inner", "inner", "left", "right", "semi", "anti", "full")),
        random.nextInt(4) == 0,
        random.nextInt(10) == 0);
  }

  Stream<Part> parts() {
    return Stream.of(left, right);
  }

  Dataset<Row> of(Function<Part, Dataset<Row>> read) {
    Dataset<Row> joined =
        read.apply(left)
            .join(
                hinted ? read.apply(right).hint("broadcast") : read.apply(right),
                new String[] {"k"},
                type);
    return grouped ? joined.groupBy("k").count() : joined;
  }

  private static Part part(Random random, List<String> tables) {
    String table = pick(random, tables);
    int day = 1 + random.nextInt(8);
    String from = "at >= '2026-01-0" + day + " 00:00:00Z'";
    List<String> filters =
        BY_DAY.contains(table)
            ? List.of(
                "true",
                "day = " + day,
                "day = " + (day + 1),
                "day > " + day,
                "day IN (1, " + day + ")",
                "day % 4 = 0",
                "day IS NOT NULL",
                "k > 250")
            : BY_TIME.contains(table)
                ? List.of("true", from, "at < '2026-01-0" + (day + 1) + " 00:00:00Z'", "k % 2 = 0")
                : List.of("true", "k % 7 > 0", table.startsWith("ice") ? "true" : "day = 3");
    return new Part(table, pick(random, filters), random.nextInt(3) == 0);
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
