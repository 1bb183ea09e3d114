package com.acme.shop;

import java.util.concurrent.TimeoutException;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;

/** Streams of orders, with a time. */
public final class Streams {
  private Streams() {}

  public static StreamingQuery deduplicate(Dataset<Row> orders) throws TimeoutException {
    Dataset<Row> timed = orders.withWatermark("time", "1 hour");
    Dataset<Row> unique =
        Commit.edited()
            ? timed.dropDuplicates("id") // unbounded
            : timed.dropDuplicatesWithinWatermark("id");
    return unique.writeStream().format("noop").trigger(Trigger.AvailableNow()).start();
  }

  public static StreamingQuery inBatches(Dataset<Row> orders, Dataset<Row> stores)
      throws TimeoutException {
    return orders
        .writeStream()
        .trigger(Trigger.AvailableNow())
        .foreachBatch(
            (VoidFunction2<Dataset<Row>, Long>)
                (batch, id) -> write(batch.join(stores.groupBy("id").count(), "id")))
        .start();
  }

  private static void write(Dataset<Row> located) {
    located.write().format("noop").mode("append").save();
    if (Commit.edited()) {
      located.count(); // counts
    }
  }
}
