package io.github.planassert.jobs;

import static org.apache.spark.sql.functions.count;

import io.github.planassert.internal.spark.session.Startup;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** What the tests give the jobs. */
final class Shop {
  static final String ORDERS = "id BIGINT, day STRING, amount BIGINT";
  static final String STORES = "id BIGINT, name STRING";

  private Shop() {}

  /** A session as a suite makes one for itself, with nothing left in it. */
  static SparkSession newSession() {
    Startup.prepare();
    SparkSession spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.artifact.isolation.enabled", false)
            .config("spark.sql.warehouse.dir", "target/warehouse-" + ProcessHandle.current().pid())
            .getOrCreate()
            .newSession();
    SparkSession.setActiveSession(spark);
    spark.catalog().clearCache();
    return spark;
  }

  static Map<String, String> largeBroadcasts() {
    return Map.of("spark.sql.autoBroadcastJoinThreshold", "1GB");
  }

  static void stopSpark() {
    newSession().stop();
  }

  static SparkSession withViews() {
    SparkSession spark = newSession();
    orders().createOrReplaceTempView("orders");
    stores().createOrReplaceTempView("stores");
    return spark;
  }

  static Dataset<Row> orders() {
    return rows(3, ORDERS);
  }

  static Dataset<Row> stores() {
    return rows(2, STORES);
  }

  static Dataset<Row> rows(int count, String columns) {
    StructType schema = StructType.fromDDL(columns);
    return SparkSession.active().createDataFrame(values(count, schema), schema);
  }

  static List<Row> values(int count, StructType schema) {
    return LongStream.range(0, count)
        .mapToObj(
            i ->
                RowFactory.create(
                    Arrays.stream(schema.fields())
                        .map(
                            field ->
                                field.dataType().equals(DataTypes.LongType) ? (Object) i : "d1")
                        .toArray()))
        .toList();
  }

  /** Production: 2 TB of orders by day, and stores of the given size. */
  static String production(String threshold, String stores) {
    return """
        {"settings": {"spark.sql.autoBroadcastJoinThreshold": "%s"}, "tables": {
          "orders": {"format": "parquet", "schema": ["id BIGINT", "amount BIGINT", "note STRING", "day STRING"], "partitionedBy": ["day"],
            "size": "2TB", "analyzed": true, "partitions": {"day=d1": "48GB", "day=d2": "2000GB"}},
          "stores": {"format": "parquet", "schema": ["id BIGINT", "name STRING"], "size": "%s"}}}
        """
        .formatted(threshold, stores);
  }
}
