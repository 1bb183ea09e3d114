package io.github.planassert;

import io.github.planassert.internal.run.SizeFiles;
import io.github.planassert.internal.spark.bridge.ByteSizes;
import io.github.planassert.internal.spark.sizes.Resizer;
import io.github.planassert.internal.spark.snapshot.SnapshotExport;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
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
    return Resizer.assume(dataset, ByteSizes.parse(size, "Sizes.assume"));
  }

  /**
   * Adds what Spark's event logs show of production to a sizes file: the size, rows and columns of
   * each table and path that was read, and the planner's settings. It needs no Spark session.
   *
   * <pre>{@code
   * Sizes.fromEventLogs("src/test/resources/production.json", "logs");
   * }</pre>
   *
   * @param path a local file, in which whatever a snapshot or a person has stated stays as it is
   * @param logs local files, or folders of them
   */
  public static void fromEventLogs(String path, String... logs) {
    SizeFiles.addLogs(path, List.of(logs));
  }

  /**
   * Writes a snapshot for {@link SparkLocal#catalog}: the tables' columns, layout, sizes and
   * statistics, the views, and the session's planner settings. Run it against the production
   * catalog. It reads metadata only. A view that cannot be read is named on the standard error
   * stream, and left out.
   *
   * @param path a local file, which is replaced only if it is a sizes file and every table could be
   *     read
   * @param tables names, or patterns such as {@code sales.*}; one that starts with {@code !} leaves
   *     out what it fits
   */
  public static void export(SparkSession spark, Path path, String... tables) {
    SizeFiles.export(spark, path, List.of(tables), true);
  }

  /** Like {@link #export(SparkSession, Path, String...)}, with the path as text. */
  public static void export(SparkSession spark, String path, String... tables) {
    SizeFiles.export(spark, SizeFiles.local(path), List.of(tables), true);
  }

  /** Like {@link #export(SparkSession, String, String...)}, for a list, which PySpark can pass. */
  public static void export(SparkSession spark, String path, List<String> tables) {
    SizeFiles.export(spark, SizeFiles.local(path), tables, true);
  }

  /**
   * Like {@link #export(SparkSession, String, String...)}, for one name, which PySpark can pass.
   */
  public static void export(SparkSession spark, String path, String table) {
    export(spark, path, List.of(table));
  }

  /**
   * Like {@link #export(SparkSession, String, String...)}, but leaves out partition values and the
   * minima and maxima of columns.
   */
  public static void exportWithoutValues(SparkSession spark, String path, String... tables) {
    SizeFiles.export(spark, SizeFiles.local(path), List.of(tables), false);
  }

  /** Like {@link #exportWithoutValues(SparkSession, String, String...)}, for a list. */
  public static void exportWithoutValues(SparkSession spark, String path, List<String> tables) {
    SizeFiles.export(spark, SizeFiles.local(path), tables, false);
  }

  /** Like {@link #exportWithoutValues(SparkSession, String, String...)}, for one name. */
  public static void exportWithoutValues(SparkSession spark, String path, String table) {
    exportWithoutValues(spark, path, List.of(table));
  }

  /**
   * Exports with the arguments {@code [--without-values] FILE TABLE...}, under {@code
   * spark-submit}. With {@code --from-logs FILE LOG...}, it reads event logs instead.
   */
  public static void main(String[] arguments) {
    try {
      run(arguments);
    } catch (IllegalArgumentException misuse) {
      // The message says what to do, and a stack trace would bury it.
      if (misuse.getCause() == null) {
        misuse.setStackTrace(new StackTraceElement[0]);
      }
      throw misuse;
    }
  }

  private static void run(String[] arguments) {
    if (arguments.length > 1 && arguments[0].equals("--from-logs")) {
      fromEventLogs(arguments[1], Arrays.copyOfRange(arguments, 2, arguments.length));
      return;
    }
    boolean withValues = arguments.length == 0 || !arguments[0].equals("--without-values");
    List<String> rest = List.of(arguments).subList(withValues ? 0 : 1, arguments.length);
    if (rest.size() < 2 || rest.get(0).startsWith("-")) {
      throw new IllegalArgumentException(
          "Usage: spark-submit JAR [--without-values] FILE TABLE..., such as production.json 'sales.*'; or spark-submit JAR --from-logs FILE LOG...");
    }
    Path file = SizeFiles.local(rest.get(0));
    SparkSession spark = SnapshotExport.sessionOfCluster();
    try {
      SizeFiles.export(spark, file, rest.subList(1, rest.size()), withValues);
    } finally {
      spark.stop();
    }
  }
}
