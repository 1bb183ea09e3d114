package io.github.planassert.guard;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.internal.text.TextFiles;
import io.github.planassert.testing.Runs;
import io.github.planassert.testing.UsersCode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Edits one line of the guarded example, and runs its tests against the committed baselines. */
class EditsTest {
  private static final Path EXAMPLE =
      Path.of("../../examples/guarded-suite").toAbsolutePath().normalize();

  @TempDir Path folder;

  /** The last column is the text of the line that the failure must name. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
    DailySalesJob | broadcast(stores) | stores | paid.join
    DailySalesJob | paid.join | paid.repartition(col("product")).join | paid.repartition
    DailySalesJob | .equalTo(day) | .leq(day) | .leq(day)
    DailySalesJob | col("amount").gt(0) | abs(col("amount")).gt(0) | abs(col
    DailySalesJob | totals.repartition(col("region")) | totals | clustered.write
    DailySalesJob | located.groupBy | located.repartition(1).groupBy | located.repartition
    DailySalesJob | clustered.write() | clustered.count(); clustered.write() | clustered.write
    Reports | sales.withColumn | sales.orderBy("day").coalesce(1).withColumn | sales.orderBy
    Reports | stores.join(sales, new String[] {"store"}, "anti") | stores.as("a").join(sales.as("b"), expr("a.store = b.store OR a.store = b.amount + 9"), "anti") | stores.as
    CustomerTotalsJob | sales.groupBy | sales.distinct().groupBy | sales.distinct
    """)
  void aRegressionFailsWithItsLine(String job, String before, String after, String culprit)
      throws Exception {
    Throwable failure = runEdited(job, before, after).onlyFailure();

    String source = TextFiles.read(folder.resolve(job + ".java"));
    long line = source.substring(0, source.indexOf(culprit) + 1).lines().count();
    assertThat(failure.getMessage())
        .containsPattern(
            "(?m)^  regression: "
                + job
                + ".java:"
                + line
                + ": .* work.*\\n    Why: .*\\n    Try: ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
    DailySalesJob | paid.join(broadcast(stores), "store") | broadcast(stores).join(paid, "store")
    DailySalesJob | broadcast(stores) | stores.hint("broadcast")
    DailySalesJob | groupBy("region", "product") | groupBy("product", "region")
    DailySalesJob | col("amount").gt(0) | "amount >= 1 AND store IS NOT NULL"
    DailySalesJob | sum("amount") | sum(col("amount").multiply(1))
    DailySalesJob | paid.join | paid.select("product", "amount", "store").as("kept").join
    Reports | "place = 1" | col("place").leq(1)
    Reports | select("customer", "amount") | selectExpr("customer AS buyer", "amount")
    Reports | stores.join(sales, new String[] {"store"}, "anti") | stores.as("a").join(sales.as("b"), expr("b.store = a.store"), "left_anti")
    CustomerTotalsJob | known.customer = added.customer | added.customer = known.customer
    """)
  void aHarmlessRefactorPasses(String job, String before, String after) throws Exception {
    runEdited(job, before, after).assertAllPassed(job.equals("Reports") ? 2 : 1);
  }

  private Runs runEdited(String job, String before, String after) throws Exception {
    String source =
        TextFiles.read(EXAMPLE.resolve("src/main/java/com/example/warehouse/" + job + ".java"));
    assertThat(source).containsOnlyOnce(before);
    Path edited =
        Files.writeString(
            folder.resolve(job + ".java"),
            source
                .replace(before, after)
                .replaceFirst(";", "; import static org.apache.spark.sql.functions.*;"));
    Path tests = EXAMPLE.resolve("src/test/java/com/example/warehouse");
    return new UsersCode(folder)
        .compile(edited)
        .compile(tests.resolve(job + "Test.java"), tests.resolve("SparkTestBase.java"))
        .add(EXAMPLE.resolve("src/test/resources"))
        .during(
            () ->
                new Guarded(folder, "com.example")
                    .run(
                        "check",
                        Map.of(
                            "planassert.baselineDir", EXAMPLE.resolve("src/test/plans").toString()),
                        UsersCode.load("com.example.warehouse." + job + "Test")));
  }
}
