package io.github.planassert.formats.delta;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.planassert.JoinAssert;
import io.github.planassert.PlanAssert;
import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.testing.EventLog;
import io.github.planassert.testing.Runs;
import java.io.File;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Plans seeded queries on real tables in a session with no sizes and random settings, and asserts
 * what Spark chose there on empty ones.
 */
@Tag("generated")
class ProductionTest {
  private static final String FOLDER = "target/production/";
  private static final String DELTA =
      "spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog";
  private static final String EXTENSIONS =
      "spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension";
  private static final int QUERIES = Integer.getInteger("production.queries", 80);
  private static final long SEED = Long.getLong("production.seed", 12);
  private static final Map<String, String> FLIPS =
      new TreeMap<>(
          Map.of(
              "spark.sql.adaptive.enabled", "false",
              "spark.sql.join.preferSortMergeJoin", "false",
              "spark.sql.optimizer.disableHints", "true",
              "spark.sql.statistics.fallBackToHdfs", "true",
              "spark.sql.sources.bucketing.enabled", "false",
              "spark.sql.sources.fileCompressionFactor", "2.0",
              "spark.sql.session.timeZone", "Asia/Tokyo",
              "spark.sql.requireAllClusterKeysForCoPartition", "false"));
  private static final ObjectMapper JSON = new ObjectMapper();

  private static List<Case> cases;
  private static List<Case> notRun;
  private static Map<RandomJoin.Part, String> sizes;
  private static int decided;

  private record Case(RandomJoin query, String sparksPlan) {}

  @Nested
  @SparkLocal(
      autoBroadcastJoinThreshold = "16KB",
      shufflePartitions = 4,
      conf = {
        EXTENSIONS + ",org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        DELTA,
        "spark.sql.catalog.ice=org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.ice.type=hadoop"
      })
  class OnFilesDeltaAndIceberg {
    @BeforeAll
    static void start(SparkSession spark, @TempDir Path root) throws IOException {
      runOnRealData(
          spark,
          root,
          true,
          QUERIES,
          "sales events lake clicks debits credits tiny medium stamped ice.shop.days ice.shop.hidden ice.shop.flat");
    }

    @Test
    void aSnapshotDecidesNearlyAllAndNoneWrongly() {
      assertThat(percentDecidedBy(FromTheSnapshot.class)).isGreaterThanOrEqualTo(95);
    }

    @Test
    void theLogsSizesDecideMostAndNoneWrongly() {
      assertThat(percentDecidedBy(FromLoggedSizes.class)).isGreaterThanOrEqualTo(90);
    }

    @Test
    void withAnalyzedStatedTheyDecideNearlyAll() {
      assertThat(percentDecidedBy(FromLoggedSizesAndAnalyzed.class)).isGreaterThanOrEqualTo(95);
    }

    @Test
    void tablesMadeFromTheLogAloneDecideNoneWrongly() {
      assertThat(percentDecidedBy(FromTheLogAlone.class)).isPositive();
    }

    @Test
    void bytesAloneDecideNoneWronglyAndTheTryDecidesTheRest() {
      assertThat(percentDecidedBy(FromBytes.class)).isBetween(25, 99);
    }
  }

  @Nested
  @Tag("hive")
  @SparkLocal(
      autoBroadcastJoinThreshold = "16KB",
      shufflePartitions = 4,
      conf = {"spark.sql.catalogImplementation=hive", EXTENSIONS, DELTA})
  class InAHiveMetastore {
    @BeforeAll
    static void start(SparkSession spark, @TempDir Path root) throws IOException {
      runOnRealData(spark, root, false, QUERIES / 2, "notes landed lake events clicks tiny medium");
    }

    @Test
    void aSnapshotDecidesNearlyAllAndNoneWrongly() {
      assertThat(percentDecidedBy(FromTheSnapshot.class)).isGreaterThanOrEqualTo(95);
    }

    /** No log shows for which of these tables and partitions the metastore has a size. */
    @Test
    void theLogsSizesDecideNoneWrongly() {
      assertThat(percentDecidedBy(FromLoggedSizes.class)).isGreaterThanOrEqualTo(50);
    }

    @Test
    void withAnalyzedStatedTheyDecideMost() {
      assertThat(percentDecidedBy(FromLoggedSizesAndAnalyzed.class)).isGreaterThanOrEqualTo(75);
    }
  }

  /** Each setting is flipped in one of the two productions. */
  private static void runOnRealData(
      SparkSession spark, Path root, boolean flipOn, int queries, String names) throws IOException {
    FileUtils.deleteDirectory(new File(FOLDER));
    List<String> tables = List.of(names.split(" "));
    tables.forEach(table -> RandomJoin.makeTable(table, spark, root));
    Random random = new Random(SEED);
    FLIPS.forEach(
        (key, value) -> {
          if (random.nextBoolean() == flipOn) {
            spark.conf().set(key, value);
          }
        });
    Sizes.export(
        spark,
        FOLDER + "snapshot.json",
        tables.stream()
            .map(table -> table.equals("clicks") ? "parquet.`" + root + "/clicks`" : table)
            .toList());

    Function<RandomJoin.Part, Dataset<Row>> read = part -> part.in(spark, root);
    Supplier<RandomJoin> next = () -> RandomJoin.next(random, tables);
    List<Case> run = new ArrayList<>();
    String log =
        EventLog.of(
            spark,
            Path.of(FOLDER, "log"),
            () ->
                Stream.generate(next)
                    .limit(queries)
                    .forEach(
                        query -> {
                          Dataset<Row> rows = query.of(read);
                          run.add(new Case(query, rows.queryExecution().executedPlan().toString()));
                          rows.collectAsList();
                        }));
    cases = run;
    notRun =
        Stream.generate(next)
            .limit(queries / 4)
            .map(
                query -> new Case(query, query.of(read).queryExecution().executedPlan().toString()))
            .toList();
    sizes =
        cases.stream()
            .flatMap(one -> one.query().parts())
            .distinct()
            .filter(unused -> flipOn)
            .collect(
                toMap(
                    part -> part,
                    part ->
                        read.apply(part)
                            .queryExecution()
                            .optimizedPlan()
                            .stats()
                            .sizeInBytes()
                            .bigInteger()
                            .min(BigInteger.ONE.shiftLeft(30))
                            .toString()));
    assertThat(cases)
        .filteredOn(one -> one.sparksPlan().contains("BroadcastHashJoin"))
        .hasSizeBetween(queries / 8, 7 * queries / 8);

    strip("bytes.json", "analyzed", "rows", "partitions");
    strip(
        "added.json", "analyzed", "rows", "partitions", "unmeasured", "size", "settings", "clicks");
    Sizes.fromEventLogs(FOLDER + "added.json", log);
    strip("asked.json", "rows", "partitions", "unmeasured", "size", "settings", "clicks");
    Sizes.fromEventLogs(FOLDER + "asked.json", log);
    Sizes.fromEventLogs(FOLDER + "log.json", log);
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FOLDER + "snapshot.json")
  static class FromTheSnapshot {
    @Test
    void plans(SparkSession spark, @TempDir Path root) {
      count(cases.stream(), fixtures(spark, root));
    }
  }

  /** The file has the tables' definitions, and from the log their sizes and the settings. */
  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FOLDER + "added.json")
  static class FromLoggedSizes {
    @Test
    void plans(SparkSession spark, @TempDir Path root) {
      Function<RandomJoin.Part, Dataset<Row>> read = fixtures(spark, root);
      // What the log says of its own queries must not mislead others, with other filters.
      count(notRun.stream(), read);

      count(cases.stream(), read);
    }
  }

  /** The same, with the one fact that checks ask for and no log has. */
  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FOLDER + "asked.json")
  static class FromLoggedSizesAndAnalyzed {
    @Test
    void plans(SparkSession spark, @TempDir Path root) {
      count(cases.stream(), fixtures(spark, root));
    }
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FOLDER + "log.json")
  static class FromTheLogAlone {
    @Test
    void plans(SparkSession spark, @TempDir Path root) {
      count(
          cases.stream()
              .filter(one -> one.query().parts().allMatch(RandomJoin.Part::hasTypesInLogs)),
          fixtures(spark, root));
    }
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FOLDER + "bytes.json")
  static class FromBytes {
    @Test
    void plans(SparkSession spark, @TempDir Path root) {
      Function<RandomJoin.Part, Dataset<Row>> read = fixtures(spark, root);
      for (Case one : cases) {
        doubtAbout(one, read)
            .ifPresentOrElse(
                doubt -> {
                  assertThat(doubt).containsAnyOf("Sizes.assume", "analyzed = ");
                  assertThat(
                          doubtAbout(one, part -> Sizes.assume(read.apply(part), sizes.get(part)))
                              .filter(
                                  rest ->
                                      !rest.matches(
                                          "(?s).*(a later filter prunes|the partitions that are read).*")))
                      .isEmpty();
                },
                () -> decided++);
      }
    }
  }

  private static int percentDecidedBy(Class<?> test) {
    decided = 0;
    Runs.of(test).assertAllPassed(1);
    return 100 * decided / cases.size();
  }

  private static void count(Stream<Case> cases, Function<RandomJoin.Part, Dataset<Row>> read) {
    decided = (int) cases.filter(one -> doubtAbout(one, read).isEmpty()).count();
  }

  /** Writes the snapshot without these keys and tables. */
  private static void strip(String file, String... keys) throws IOException {
    ObjectNode snapshot = (ObjectNode) JSON.readTree(new File(FOLDER, "snapshot.json"));
    snapshot.remove(List.of(keys));
    ((ObjectNode) snapshot.get("tables"))
        .remove(List.of(keys))
        .forEach(table -> ((ObjectNode) table).remove(List.of(keys)));
    JSON.writeValue(new File(FOLDER, file), snapshot);
  }

  /** Fails if a verdict is wrong. */
  private static Optional<String> doubtAbout(
      Case one, Function<RandomJoin.Part, Dataset<Row>> read) {
    PlanAssert plan =
        assertThatPlan(one.query().of(read)).as("%s%n%s", one.query(), one.sparksPlan());
    try {
      if (one.sparksPlan().contains("SortMergeJoin")) {
        plan.usesSortMergeJoin();
      } else {
        JoinAssert join =
            one.sparksPlan().contains("BroadcastHashJoin")
                ? plan.usesBroadcastHashJoin()
                : plan.usesShuffledHashJoin();
        var unused =
            one.sparksPlan().contains("BuildLeft") ? join.buildsLeft() : join.buildsRight();
      }
      plan.hasShuffleCount(one.sparksPlan().split(" Exchange ", -1).length - 1);
      return Optional.empty();
    } catch (AssertionError failure) {
      assertThat(failure).hasMessageContaining("cannot tell");
      return Optional.of(failure.getMessage());
    }
  }

  private static Function<RandomJoin.Part, Dataset<Row>> fixtures(SparkSession spark, Path root) {
    spark.sql("SELECT 1L k, 'a' v, 1 day").write().partitionBy("day").parquet(root + "/clicks");
    return part -> part.in(spark, root);
  }
}
