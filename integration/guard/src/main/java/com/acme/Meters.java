package com.acme;

import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.ReduceFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/** Typed steps and RDD steps. */
public final class Meters {
  private Meters() {}

  public static Dataset<Reading> peaks(Dataset<Reading> readings) {
    return readings
        .groupByKey((MapFunction<Reading, Long>) Reading::getMeter, Encoders.LONG())
        .reduceGroups(
            (ReduceFunction<Reading>)
                (one, other) -> one.getValue() > other.getValue() ? one : other)
        .map(
            (MapFunction<Tuple2<Long, Reading>, Reading>) Tuple2::_2, Encoders.kryo(Reading.class));
  }

  public static long meterCount(Dataset<Reading> readings) {
    JavaRDD<Reading> first =
        readings
            .distinct()
            .javaRDD()
            .keyBy(Reading::getMeter)
            .reduceByKey((one, other) -> one)
            .values();
    return readings.sparkSession().createDataFrame(first, Reading.class).count();
  }

  /** Checks each column, and then writes a cached result twice. */
  public static void audit(Dataset<Row> readings, String root, int rounds) {
    for (int i = 0; i < rounds; i++) {
      readings.filter("value < " + i).count();
    }
    Dataset<Row> totals = readings.groupBy("meter").count().cache();
    totals.write().parquet(root + "/all");
    totals.filter("count > 1").write().parquet(root + "/busy");
    totals.unpersist();
  }

  /** Builds its own session, and stops it. */
  public static void main(String[] arguments) {
    SparkSession spark =
        SparkSession.builder().master("local[2]").config("spark.ui.enabled", false).getOrCreate();
    try {
      spark
          .newSession()
          .read()
          .json(arguments[0] + "/in")
          .write()
          .partitionBy("meter")
          .parquet(arguments[0] + "/out");
    } finally {
      spark.stop();
    }
  }
}
