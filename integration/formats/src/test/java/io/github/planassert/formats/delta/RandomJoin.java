package io.github.planassert.formats.delta;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.spark.formats.DeltaTables;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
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
  private static final List<String> FLAT =
      List.of("debits", "credits", "tiny", "medium", "ice.shop.flat", "notes");
  private static final String ROWS =
      " SELECT id k, md5(string(id)) v, int(log2(id + 2)) day FROM range(0, %d, 1, 1)";
  private static final String TIMED =
      " SELECT k, v, timestamp_seconds(1767225600 + day * 86400 + k %% 60) at FROM (" + ROWS + ")";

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

  static void makeTables(SparkSession spark, Path root) {
    Map.of(
            "sales USING parquet PARTITIONED BY (day)", 4000,
            "events USING orc PARTITIONED BY (day)", 300,
            "lake USING delta PARTITIONED BY (day)", 3000,
            "debits USING parquet CLUSTERED BY (k) INTO 4 BUCKETS", 2000,
            "credits USING parquet CLUSTERED BY (k) INTO 4 BUCKETS", 900,
            "tiny USING parquet", 20,
            "medium USING orc", 1500,
            "ice.shop.days USING iceberg PARTITIONED BY (day)", 3000,
            "ice.shop.flat USING iceberg", 700)
        .forEach(
            (table, count) -> spark.sql("CREATE TABLE " + table + " AS" + ROWS.formatted(count)));
    spark.sql(ROWS.formatted(1000)).write().partitionBy("day").parquet(root + "/clicks");
    spark.sql("ANALYZE TABLE sales COMPUTE STATISTICS");
    spark.sql("ANALYZE TABLE medium COMPUTE STATISTICS NOSCAN");

    spark.sql(
        "CREATE TABLE ice.shop.hidden USING iceberg PARTITIONED BY (days(at), bucket(2, k)) AS"
            + TIMED.formatted(2000));
    DeltaTables.create(
        spark,
        Identifier.of(new String[] {"default"}, "stamped"),
        StructType.fromDDL("k BIGINT, v STRING, at TIMESTAMP, date DATE"),
        Map.of("date", "CAST(at AS DATE)"),
        List.of("date"),
        Map.of());
    spark.sql(TIMED.formatted(2000)).write().format("delta").mode("append").saveAsTable("stamped");

    // The files of these land after the metastore has heard of them, and only some are measured.
    spark.sql(
        "CREATE EXTERNAL TABLE notes (k BIGINT, v STRING, day INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '"
            + root
            + "/notes'");
    spark.sql(ROWS.formatted(3000)).write().mode("append").csv(root + "/notes");
    spark.sql(
        "CREATE EXTERNAL TABLE landed (k BIGINT, v STRING) PARTITIONED BY (day INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '"
            + root
            + "/landed'");
    spark.sql(
        IntStream.rangeClosed(1, 10)
            .mapToObj(day -> " PARTITION (day = " + day + ")")
            .collect(joining("", "ALTER TABLE landed ADD", "")));
    spark.sql(ROWS.formatted(2000)).write().mode("append").partitionBy("day").csv(root + "/landed");
    spark.sql(
        "ALTER TABLE landed DROP PARTITION (day = 1), PARTITION (day = 3), PARTITION (day = 4), PARTITION (day = 9)");
    spark.sql("MSCK REPAIR TABLE landed");
  }

  static RandomJoin next(Random random) {
    Part left = part(random);
    Part right =
        Stream.generate(() -> part(random))
            .filter(part -> !part.table().equals(left.table()))
            .findFirst()
            .orElseThrow();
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

  private static Part part(Random random) {
    String table = pick(random, Stream.of(BY_DAY, BY_TIME, FLAT).flatMap(List::stream).toList());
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
