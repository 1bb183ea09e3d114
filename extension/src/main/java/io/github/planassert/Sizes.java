package io.github.planassert;

import io.github.planassert.internal.spark.bridge.ByteSizes;
import io.github.planassert.internal.spark.sizes.Resizer;
import io.github.planassert.internal.spark.snapshot.SnapshotExport;
import io.github.planassert.internal.spark.snapshot.SnapshotText;
import io.github.planassert.internal.text.TextFiles;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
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
    return Resizer.assume(dataset, ByteSizes.parse(size, "Sizes.assume"));
  }

  /**
   * Writes a snapshot for {@link SparkLocal#catalog}: the tables' columns, layout, sizes and
   * statistics, the views, and the session's planner settings. Run it against the production
   * catalog. It reads metadata only. A view that cannot be read is named on the standard error
   * stream, and left out.
   *
   * @param path a local file, which is replaced only if every table could be read
   * @param tables names, or patterns such as {@code sales.*}
   */
  public static void export(SparkSession spark, Path path, String... tables) {
    write(spark, path, List.of(tables), true);
  }

  /** Like {@link #export(SparkSession, Path, String...)}, with the path as text. */
  public static void export(SparkSession spark, String path, String... tables) {
    write(spark, fileAt(path), List.of(tables), true);
  }

  /**
   * Like {@link #export(SparkSession, String, String...)}, but leaves out partition values and the
   * minima and maxima of columns.
   */
  public static void exportWithoutValues(SparkSession spark, String path, String... tables) {
    write(spark, fileAt(path), List.of(tables), false);
  }

  /** Exports from {@code spark-submit planassert.jar [--without-values] FILE TABLE...}. */
  public static void main(String[] arguments) {
    boolean withValues = arguments.length == 0 || !arguments[0].equals("--without-values");
    List<String> rest = List.of(arguments).subList(withValues ? 0 : 1, arguments.length);
    if (rest.size() < 2 || rest.get(0).startsWith("-")) {
      throw new IllegalArgumentException(
          "Usage: spark-submit planassert.jar [--without-values] FILE TABLE..., such as production.json 'sales.*'");
    }
    Path file = fileAt(rest.get(0));
    SparkSession spark = SparkSession.builder().getOrCreate();
    try {
      write(spark, file, rest.subList(1, rest.size()), withValues);
    } finally {
      spark.stop();
    }
  }

  private static void write(
      SparkSession spark, Path path, List<String> tables, boolean withValues) {
    requireNoUrl(path.toString());
    TextFiles.write(path, SnapshotText.print(SnapshotExport.of(spark, tables, withValues)));
  }

  private static Path fileAt(String path) {
    requireNoUrl(path);
    return Path.of(path);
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
