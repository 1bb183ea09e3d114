package io.github.planassert.jobs;

import static io.github.planassert.jobs.Guarded.test;
import static io.github.planassert.jobs.Shop.newSession;
import static io.github.planassert.jobs.Shop.orders;
import static io.github.planassert.jobs.Shop.stores;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.shop.Pipeline;
import io.github.planassert.Sizes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/**
 * The guard, given a snapshot and three rows in memory, plans what plain Spark plans on the real
 * tables.
 */
class AgainstSparkTest extends OnOwnSpark {
  private static final List<Pipeline> JOBS =
      List.of(
          Pipeline.LOOKUP,
          Pipeline.PLAIN_JOIN,
          Pipeline.NAMES_EVERY_COLUMN,
          Pipeline.STAR,
          Pipeline.TOTALS,
          Pipeline.DISTINCT,
          Pipeline.DROPS,
          Pipeline.LAMBDA,
          Pipeline.SELF_JOIN);

  @Test
  void joinsShufflesAndFiltersAreSparksOwn() {
    Random random = new Random(Long.getLong("spark.seed", 21));
    Set<String> seen = new TreeSet<>();
    for (boolean bucketed : List.of(false, true)) {
      SparkSession real = newSession();
      makeTables(real, bucketed);
      try {
        for (int round = 0; round < 2; round++) {
          // From below the stores' size to above one day of the orders.
          real.conf()
              .set(
                  "spark.sql.autoBroadcastJoinThreshold",
                  (long) (2000 * Math.pow(500, (round + random.nextDouble()) / 2)));
          real.conf().set("spark.sql.adaptive.enabled", false);
          Path snapshot = Path.of(newFolder() + ".json");
          Sizes.export(real, snapshot, "orders", "stores");
          for (Pipeline job : JOBS) {
            List<String> expected =
                inSparks(job.ofViews(real).queryExecution().executedPlan().toString());
            String baseline =
                guarded()
                    .with("planassert.sizes", snapshot.toString())
                    .accept(
                        test(
                            () -> {
                              newSession().conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
                              job.of(orders(), stores()).collectAsList();
                            }));
            assertThat(inBaseline(baseline))
                .as(
                    "%s at %s:%n%s",
                    job, real.conf().get("spark.sql.autoBroadcastJoinThreshold"), baseline)
                .isEqualTo(expected);
            seen.addAll(expected);
          }
        }
      } finally {
        real.sql("DROP TABLE orders");
        real.sql("DROP TABLE stores");
      }
    }
    assertThat(seen)
        .contains("BroadcastHashJoin", "SortMergeJoin", "shuffle", "prunes", "pushes", "buckets");
  }

  private static void makeTables(SparkSession spark, boolean bucketed) {
    String buckets = bucketed ? " CLUSTERED BY (id) INTO 2 BUCKETS" : "";
    spark.sql(
        "CREATE TABLE orders USING parquet PARTITIONED BY (day)"
            + buckets
            + " AS SELECT id, xxhash64(id) amount, concat('d', id % 4) day FROM range(0, 80000, 1, 1)");
    spark.sql(
        "CREATE TABLE stores USING parquet"
            + buckets
            + " AS SELECT id, md5(string(id)) name FROM range(0, 900, 1, 1)");
    spark.sql("ANALYZE TABLE orders COMPUTE STATISTICS NOSCAN");
  }

  private static List<String> inSparks(String plan) {
    return found(
        plan,
        Map.of(
            "BroadcastHashJoin ",
            "BroadcastHashJoin",
            "SortMergeJoin ",
            "SortMergeJoin",
            "[-+] Exchange ",
            "shuffle",
            "FileScan ",
            "scan",
            "PartitionFilters: \\[[^\\]]*= d1",
            "prunes",
            "PushedFilters: \\[[^\\]]*GreaterThan",
            "pushes",
            "Bucketed: true",
            "buckets"));
  }

  private static List<String> inBaseline(String baseline) {
    return found(
        baseline,
        Map.of(
            "BroadcastHashJoin ",
            "BroadcastHashJoin",
            "SortMergeJoin ",
            "SortMergeJoin",
            "  Shuffle ",
            "shuffle",
            "Scan (orders|stores) ",
            "scan",
            " prunes \\[day: one",
            "prunes",
            " pushes ",
            "pushes",
            " buckets ",
            "buckets"));
  }

  private static List<String> found(String text, Map<String, String> facts) {
    return facts.entrySet().stream()
        .flatMap(
            fact ->
                Pattern.compile(fact.getKey())
                    .matcher(text)
                    .results()
                    .map(match -> fact.getValue()))
        .sorted()
        .toList();
  }
}
