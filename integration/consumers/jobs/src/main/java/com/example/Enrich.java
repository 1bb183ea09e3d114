package com.example;

import static org.apache.spark.sql.functions.broadcast;

import org.apache.spark.sql.Dataset;

/** The code under test, which both builds guard. */
public final class Enrich {
  private Enrich() {}

  public static Dataset<?> apply(Dataset<?> orders, Dataset<?> countries) {
    return orders.join(broadcast(countries), "id");
  }
}
