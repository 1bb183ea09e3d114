package io.github.planassert;

import io.github.planassert.internal.spark.bridge.ByteSizes;
import io.github.planassert.internal.spark.sizes.CatalogSizes;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.internal.spark.sizes.Resizer;
import io.github.planassert.internal.spark.sizes.SizesFile;
import io.github.planassert.internal.text.TextFiles;
import java.net.URL;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/** Production sizes from code. This class needs neither JUnit nor AssertJ. */
public final class Sizes {
  /** A scheme has two letters or more, and a Windows drive has one. */
  private static final Pattern URL = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+:[/\\\\].*");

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
    requireNoUrl(path.toString());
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
    requireNoUrl(path);
    export(spark, Path.of(path), tables);
  }

  private static void requireNoUrl(String path) {
    if (URL.matcher(path).matches()) {
      throw new IllegalArgumentException(
          "Sizes.export writes a local file, and "
              + path
              + " is a URL. Give a plain path, and copy the file from there.");
    }
  }
}
