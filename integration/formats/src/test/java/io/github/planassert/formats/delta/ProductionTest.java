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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Plans seeded queries on real tables in a session with no sizes and random settings, and asserts
 * what Spark chose there on empty ones.
 */
@SparkLocal(
    autoBroadcastJoinThreshold = "16KB",
    shufflePartitions = 2,
    conf = {
      "spark.sql.catalogImplementation=hive",
      "spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
      "spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
      "spark.sql.catalog.ice=org.apache.iceberg.spark.SparkCatalog",
      "spark.sql.catalog.ice.type=hadoop"
    })
@Tag("generated")
class ProductionTest {
  private static final String FOLDER = "target/production/";
  private static final int QUERIES = Integer.getInteger("production.queries", 60);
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

  /** By the name of their snapshot. */
  private static final Map<String, List<Case>> CASES = new HashMap<>();

  private static int decided;

  private record Case(RandomJoin query, String sparksPlan, Map<RandomJoin.Part, String> sizes) {}

  @BeforeAll
  static void planOnRealData(SparkSession spark, @TempDir Path root) throws IOException {
    FileUtils.deleteDirectory(new File(FOLDER));
    RandomJoin.makeTables(spark, root);
    Random random = new Random(Long.getLong("production.seed", 12));
    Function<RandomJoin.Part, Dataset<Row>> read = part -> part.in(spark, root);
    List<String> flipped = FLIPS.keySet().stream().filter(key -> random.nextBoolean()).toList();
    for (String round : List.of("one", "other")) {
      FLIPS.forEach(
          (key, value) -> {
            spark.conf().unset(key);
            if (flipped.contains(key) == round.equals("one")) {
              spark.conf().set(key, value);
            }
          });
      Sizes.export(
          spark, FOLDER + round + ".json", "*", "ice.shop.*", "parquet.`" + root + "/clicks`");
      CASES.put(
          round,
          Stream.generate(() -> plan(RandomJoin.next(random), read)).limit(QUERIES).toList());
      assertThat(CASES.get(round))
          .filteredOn(one -> one.sparksPlan().contains("BroadcastHashJoin"))
          .hasSizeBetween(QUERIES / 5, 4 * QUERIES / 5);
    }

    CASES.put(
        "not run",
        Stream.generate(() -> plan(RandomJoin.next(random), read)).limit(QUERIES / 2).toList());
    String log =
        EventLog.of(
            spark,
            Path.of(FOLDER, "log"),
            () -> CASES.get("other").forEach(one -> one.query().of(read).collectAsList()));
    strip("bytes.json", "analyzed", "rows", "partitions");
    strip(
        "added.json", "analyzed", "rows", "partitions", "unmeasured", "size", "settings", "clicks");
    Sizes.fromEventLogs(FOLDER + "added.json", log);
    Sizes.fromEventLogs(FOLDER + "log.json", log);
  }

  @Test
  void aSnapshotDecidesNearlyAllAndNoneWrongly() {
    assertThat(decidedBy(FromOneSnapshot.class) + decidedBy(FromTheOther.class))
        .isGreaterThanOrEqualTo(2 * QUERIES * 95 / 100);
  }

  @Test
  void theLogsSizesDecideMostAndNoneWrongly() {
    assertThat(decidedBy(FromLoggedSizes.class)).isGreaterThanOrEqualTo(QUERIES * 90 / 100);
  }

  @Test
  void tablesMadeFromTheLogAloneDecideNoneWrongly() {
    assertThat(decidedBy(FromTheLogAlone.class)).isGreaterThanOrEqualTo(QUERIES / 10);
  }

  @Test
  void bytesAloneDecideNoneWronglyAndTheTryDecidesTheRest() {
    assertThat(decidedBy(FromBytes.class)).isBetween(QUERIES / 4, QUERIES - 1);
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FOLDER + "one.json")
  static class FromOneSnapshot {
    @Test
    void plans(SparkSession spark, @TempDir Path root) {
      count(CASES.get("one").stream(), fixtures(spark, root));
    }
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FOLDER + "other.json")
  static class FromTheOther {
    @Test
    void plans(SparkSession spark, @TempDir Path root) {
      count(CASES.get("other").stream(), fixtures(spark, root));
    }
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FOLDER + "added.json")
  static class FromLoggedSizes {
    @Test
    void plans(SparkSession spark, @TempDir Path root) {
      Function<RandomJoin.Part, Dataset<Row>> read = fixtures(spark, root);
      // What the log says of its own queries must not mislead others, with other filters.
      count(CASES.get("not run").stream(), read);
      System.out.println("DECIDED notrun " + decided);
      count(CASES.get("other").stream(), read);
    }
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + FOLDER + "log.json")
  static class FromTheLogAlone {
    @Test
    void plans(SparkSession spark, @TempDir Path root) {
      count(
          CASES.get("other").stream()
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
      for (Case one : CASES.get("other")) {
        doubtAbout(one, read)
            .ifPresentOrElse(
                doubt -> {
                  assertThat(doubt).containsAnyOf("Sizes.assume", "analyzed = ");
                  assertThat(
                          doubtAbout(
                                  one,
                                  part -> Sizes.assume(read.apply(part), one.sizes().get(part)))
                              .filter(rest -> !rest.contains("a later filter prunes")))
                      .isEmpty();
                },
                () -> decided++);
      }
    }
  }

  private static int decidedBy(Class<?> test) {
    decided = 0;
    Runs.of(test).assertAllPassed(1);
    System.out.println("DECIDED " + test.getSimpleName() + " " + decided);
    return decided;
  }

  private static void count(Stream<Case> cases, Function<RandomJoin.Part, Dataset<Row>> read) {
    decided = (int) cases.filter(one -> doubtAbout(one, read).isEmpty()).count();
  }

  private static Case plan(RandomJoin query, Function<RandomJoin.Part, Dataset<Row>> read) {
    return new Case(
        query,
        query.of(read).queryExecution().executedPlan().toString(),
        query
            .parts()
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
                            .toString())));
  }

  /** Writes the last snapshot without these keys and tables. */
  private static void strip(String file, String... keys) throws IOException {
    ObjectNode snapshot = (ObjectNode) JSON.readTree(new File(FOLDER, "other.json"));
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
      System.out.println(
          "DOUBT "
              + one.query().toString().replaceAll("\\w+=|Part|RandomJoin", "")
              + " "
              + failure.getMessage().lines().filter(l -> l.contains("cannot tell")).findFirst());
      return Optional.of(failure.getMessage());
    }
  }

  private static Function<RandomJoin.Part, Dataset<Row>> fixtures(SparkSession spark, Path root) {
    spark.sql("SELECT 1L k, 'a' v, 1 day").write().partitionBy("day").parquet(root + "/clicks");
    return part -> part.in(spark, root);
  }
}
