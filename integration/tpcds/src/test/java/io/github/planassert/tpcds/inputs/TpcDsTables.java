package io.github.planassert.tpcds.inputs;

import io.github.planassert.SparkLocal;
import io.github.planassert.TableSizes;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Empty TPC-DS tables at scale factor 100, with the optimizer settings of Spark's plan stability
 * suite. The benchmarks use them too.
 */
@Retention(RetentionPolicy.RUNTIME)
@SparkLocal(
    setup = "file:" + TpcDsTables.SCHEMA,
    conf = {
      "spark.sql.readSideCharPadding=false",
      "spark.sql.legacy.noCharPaddingInPredicate=true",
      "spark.sql.cbo.enabled=true",
      "spark.sql.cbo.planStats.enabled=true",
      "spark.sql.cbo.joinReorder.enabled=true"
    })
@TableSizes("file:" + TpcDsTables.SIZES)
public @interface TpcDsTables {
  String SCHEMA = "target/tpcds/schema.sql";
  String SIZES = "target/tpcds/sizes.json";
}
