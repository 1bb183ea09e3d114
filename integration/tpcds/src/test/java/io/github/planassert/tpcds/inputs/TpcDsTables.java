package io.github.planassert.tpcds.inputs;

import io.github.planassert.SparkLocal;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Empty TPC-DS tables at scale factor 100, with the optimizer settings of Spark's plan stability
 * suite. The benchmarks use them too.
 */
@Retention(RetentionPolicy.RUNTIME)
@SparkLocal(catalog = "file:" + TpcDsTables.SNAPSHOT)
public @interface TpcDsTables {
  String SNAPSHOT = "target/tpcds/snapshot.json";
}
