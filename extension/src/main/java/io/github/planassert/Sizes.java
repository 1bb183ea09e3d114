package io.github.planassert;

import io.github.planassert.internal.spark.ByteSizes;
import io.github.planassert.internal.spark.sizes.CatalogSizes;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.internal.spark.sizes.Resizer;
import io.github.planassert.internal.spark.sizes.SizesFile;
import io.github.planassert.internal.text.TextFiles;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/** Production sizes from code. This class needs neither JUnit nor AssertJ. */
public final class Sizes {
  private Sizes() {}

  /**
   * The same rows, which Spark plans as if they had the size. Use the result in place of the
   * argument, which is left as it was.
   *
   * <pre>{@code
   * Dataset<Row> orders = Sizes.assume(spark.read().parquet(fixture), "2TB");
   * }</pre>
   */
  public static <T> Dataset<T> assume(Dataset<T> dataset, String size) {
    return Resizer.assume(
        dataset, new DeclaredSize("", ByteSizes.parse(size, "Sizes.assume"), null, Map.of()));
  }

  /**
   * Writes a file for {@link TableSizes} with the sizes, row counts and column statistics that the
   * session's planner has for the tables. Run it against the production catalog.
   *
   * @param path a local file, which is replaced only if every table could be read
   */
  public static void export(SparkSession spark, Path path, String... tables) {
    if (tables.length == 0) {
      throw new IllegalArgumentException("Name the tables whose sizes to export.");
    }
    TextFiles.write(
        path,
        SizesFile.print(
            Arrays.stream(tables).distinct().map(table -> CatalogSizes.of(spark, table)).toList()));
  }

  /** Like {@link #export(SparkSession, Path, String...)}, with the path as text. */
  public static void export(SparkSession spark, String path, String... tables) {
    export(spark, Path.of(path), tables);
  }
}
