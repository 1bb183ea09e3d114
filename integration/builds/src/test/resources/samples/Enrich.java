package com.example;

import org.apache.spark.sql.Dataset;

public final class Enrich {
  public static Dataset<?> apply(Dataset<?> orders, Dataset<?> countries) {
    return orders.join(countries.hint("broadcast"), "id");
  }
}
