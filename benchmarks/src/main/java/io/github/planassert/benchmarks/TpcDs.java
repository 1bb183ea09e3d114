package io.github.planassert.benchmarks;

import io.github.planassert.SparkLocal;
import io.github.planassert.TableSizes;
import io.github.planassert.internal.run.RunSettings;
import io.github.planassert.internal.text.TextFiles;
import java.util.Map;
import java.util.TreeMap;

/**
 * The TPC-DS inputs that {@code integration/tpcds} prepares. Benchmarks run with that as their
 * module.
 */
@SparkLocal(
    setup = "file:target/tpcds/schema.sql",
    conf = {
      "spark.sql.readSideCharPadding=false",
      "spark.sql.legacy.noCharPaddingInPredicate=true",
      "spark.sql.cbo.enabled=true",
      "spark.sql.cbo.planStats.enabled=true",
      "spark.sql.cbo.joinReorder.enabled=true"
    })
@TableSizes("file:target/tpcds/sizes.json")
abstract class TpcDs {
  static Map<String, String> queries() {
    Map<String, String> queries = new TreeMap<>();
    TextFiles.list(RunSettings.module().resolve("target/spark-tests/tpcds"), ".sql")
        .forEach((name, file) -> queries.put(name.replace(".sql", ""), TextFiles.read(file)));
    return queries;
  }
}
