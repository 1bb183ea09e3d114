package com.acme;

import java.util.concurrent.TimeoutException;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;

/** A stream of readings, joined to limits batch by batch. */
public final class Alerts {
  private Alerts() {}

  public static StreamingQuery start(SparkSession spark, String root) throws TimeoutException {
    Dataset<Row> limits = spark.read().parquet(root + "/limits");
    return spark
        .readStream()
        .schema("meter BIGINT, value BIGINT")
        .option("maxFilesPerTrigger", 1)
        .json(root + "/incoming")
        .dropDuplicates("meter", "value")
        .writeStream()
        .option("checkpointLocation", root + "/state")
        .trigger(Trigger.AvailableNow())
        .foreachBatch(
            (VoidFunction2<Dataset<Row>, Long>)
                (batch, id) ->
                    batch
                        .join(limits, "meter")
                        .filter("value > most")
                        .write()
                        .mode("append")
                        .parquet(root + "/alerts"))
        .start();
  }
}
