package io.github.planassert.baselines;

import static io.github.planassert.PlanAssertions.planOf;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.internal.baseline.Baseline;
import io.github.planassert.internal.baseline.BaselineFormat;
import io.github.planassert.internal.baseline.Change;
import io.github.planassert.internal.baseline.Comparison;
import io.github.planassert.internal.baseline.Subject;
import io.github.planassert.internal.hazard.Hazards;
import io.github.planassert.internal.run.Running;
import io.github.planassert.internal.spark.record.Capture;
import io.github.planassert.internal.spark.record.Recording;
import io.github.planassert.plan.Plan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapGroupsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Pairs of a query or job and an edit of it, each model-labelled with what the edit does to its
 * cost.
 */
@SparkLocal
@TableSize(table = "events", size = "2TB", partitions = 400, analyzed = true)
@TableSize(table = "users", size = "300GB")
@TableSize(table = "pages", size = "50GB")
@TableSize(table = "lands", size = "1MB")
@TableSize(table = "plans", size = "60MB")
class ChangesTest {
  private static final String DAY = "day = 7";
  private static final String JOINED = "SELECT %s FROM events e JOIN users u ON e.uid = u.uid";

  private enum Label {
    WORSE,
    NO_WORSE,
    SAME
  }

  private record Pair(String name, Label label, Runnable before, Runnable after) {}

  @SparkLocal.Session SparkSession spark;
  @TempDir Path folder;
  private final List<Pair> pairs = new ArrayList<>();

  @BeforeAll
  static void createTables(SparkSession spark) {
    spark.sql(
        "CREATE TABLE events USING parquet PARTITIONED BY (day) AS SELECT id uid, id pid, 1.5 * id amount, 'NO' land, array('a') tags, named_struct('os', 'x', 'raw', 'y') device, 7 day FROM range(0, 3, 1, 1)");
    spark.sql(
        "CREATE TABLE users USING parquet AS SELECT id uid, 'n' name, 'NO' home, id plan FROM range(0, 3, 1, 1)");
    spark.sql("CREATE TABLE pages (pid BIGINT, uid BIGINT, url STRING) USING parquet");
    spark.sql("CREATE TABLE lands (land STRING, label STRING) USING parquet");
    spark.sql("CREATE TABLE plans (plan BIGINT, price INT) USING parquet");
    spark.udf().register("clean", (UDF1<String, String>) text -> text, DataTypes.StringType);
  }

  @TestFactory
  Stream<DynamicTest> regressions() {
    sql(
        "a function on the partition column",
        Label.WORSE,
        "SELECT uid FROM events WHERE " + DAY,
        "SELECT uid FROM events WHERE day + 0 * uid = 7");
    sql(
        "a closed range loses its end",
        Label.WORSE,
        "SELECT uid FROM events WHERE day BETWEEN 1 AND 7",
        "SELECT uid FROM events WHERE day >= 1");
    sql(
        "an OR over two columns",
        Label.WORSE,
        "SELECT uid FROM events WHERE " + DAY,
        "SELECT uid FROM events WHERE day = 7 OR land = 'NO'");
    sql(
        "a whole struct",
        Label.WORSE,
        "SELECT device.os FROM events",
        "SELECT to_json(device) FROM events");
    sql(
        "UNION ALL becomes UNION",
        Label.WORSE,
        "SELECT uid FROM events UNION ALL SELECT uid FROM users",
        "SELECT uid FROM events UNION SELECT uid FROM users");
    sql(
        "an ORDER BY loses its LIMIT",
        Label.WORSE,
        "SELECT * FROM users ORDER BY name LIMIT 9",
        "SELECT * FROM users ORDER BY name");
    sql(
        "NOT EXISTS becomes NOT IN",
        Label.WORSE,
        "SELECT name FROM users u WHERE NOT EXISTS (SELECT 1 FROM pages p WHERE p.uid = u.uid)",
        "SELECT name FROM users WHERE uid NOT IN (SELECT uid FROM pages)");
    sql(
        "an OR in a join",
        Label.WORSE,
        JOINED.formatted("name"),
        JOINED.formatted("name") + " OR e.pid = u.uid");
    sql(
        "a key is cast",
        Label.WORSE,
        JOINED.formatted("name"),
        "SELECT name FROM events e JOIN users u ON string(e.uid) = string(u.uid)");
    sql(
        "a left join becomes full",
        Label.WORSE,
        "SELECT label FROM events LEFT JOIN lands USING (land)",
        "SELECT label FROM events FULL JOIN lands USING (land)");
    sql(
        "an aggregate moves behind the join",
        Label.WORSE,
        "SELECT name, total FROM (SELECT uid, sum(amount) total FROM events GROUP BY uid) JOIN users USING (uid)",
        JOINED.formatted("max(name), sum(amount)") + " GROUP BY e.uid");
    sql(
        "an approximate count becomes exact",
        Label.WORSE,
        "SELECT land, approx_count_distinct(uid) FROM events GROUP BY land",
        "SELECT land, count(DISTINCT uid) FROM events GROUP BY land");
    sql(
        "an approximate percentile becomes exact",
        Label.WORSE,
        "SELECT land, percentile_approx(amount, 0.5) FROM events GROUP BY land",
        "SELECT land, percentile(amount, 0.5) FROM events GROUP BY land");
    sql(
        "a grouping becomes a cube",
        Label.WORSE,
        "SELECT land, pid, count(*) FROM events GROUP BY land, pid",
        "SELECT land, pid, count(*) FROM events GROUP BY CUBE(land, pid)");
    sql(
        "a window loses its partition",
        Label.WORSE,
        "SELECT rank() OVER (PARTITION BY home ORDER BY uid) FROM users",
        "SELECT home, rank() OVER (ORDER BY uid) FROM users");
    sql(
        "an aggregate becomes a window",
        Label.WORSE,
        "SELECT home, max(plan) FROM users GROUP BY home",
        "SELECT DISTINCT home, max(plan) OVER (PARTITION BY home) FROM users");
    sql(
        "a filter goes through a UDF",
        Label.WORSE,
        "SELECT uid FROM users WHERE home = 'NO'",
        "SELECT uid FROM users WHERE clean(home) = 'NO'");
    sql(
        "a filter moves above a limit",
        Label.WORSE,
        "SELECT * FROM users WHERE home = 'NO' LIMIT 9",
        "SELECT * FROM (SELECT * FROM users LIMIT 999) WHERE home = 'NO'");
    sql(
        "a hint is misspelt",
        Label.WORSE,
        "SELECT /*+ BROADCAST(plans) */ price FROM users JOIN plans USING (plan)",
        "SELECT /*+ BROADCAST(plan) */ price FROM users JOIN plans USING (plan)");
    sql(
        "the hint moves to the large side",
        Label.WORSE,
        "SELECT /*+ BROADCAST(plans) */ price FROM users JOIN plans USING (plan)",
        "SELECT /*+ BROADCAST(users) */ price FROM users JOIN plans USING (plan)");
    sql(
        "a window becomes a self-join",
        Label.WORSE,
        "SELECT uid, max(plan) OVER (PARTITION BY home) FROM users",
        "SELECT uid, top FROM users JOIN (SELECT home, max(plan) top FROM users GROUP BY home) USING (home)");
    query(
        "a coalesce to four", Label.WORSE, () -> table("users"), () -> table("users").coalesce(4));
    query(
        "a needless repartition",
        Label.WORSE,
        () -> table("users").groupBy("home").count(),
        () -> table("users").repartition(500).groupBy("home").count());
    query(
        "an aggregate becomes mapGroups",
        Label.WORSE,
        () -> table("users").groupBy("home").count(),
        () ->
            table("users")
                .select("home")
                .groupByKey((MapFunction<Row, String>) row -> row.getString(0), Encoders.STRING())
                .mapGroups(
                    (MapGroupsFunction<String, Row, String>) (key, rows) -> key,
                    Encoders.STRING()));
    job(
        "a count for the log",
        Label.WORSE,
        () -> save(totals(), "a"),
        () -> {
          totals().count();
          save(totals(), "a");
        });
    job(
        "isEmpty becomes count",
        Label.WORSE,
        () -> table("users").isEmpty(),
        () -> table("users").count());
    job(
        "a persist is dropped",
        Label.WORSE,
        () -> twice(totals().persist()),
        () -> twice(totals()));
    job(
        "an RDD step shuffles",
        Label.WORSE,
        () -> {
          table("users").javaRDD().count();
          save(table("users"), "a");
        },
        () -> {
          table("users").javaRDD().keyBy(row -> row.getLong(0)).groupByKey(2).count();
          save(table("users"), "a");
        });
    job(
        "a sort before the write",
        Label.WORSE,
        () -> save(table("users"), "a"),
        () -> save(table("users").orderBy("name"), "a"));
    job(
        "a write for each value",
        Label.WORSE,
        () ->
            table("users")
                .repartition(col("home"))
                .write()
                .mode("overwrite")
                .partitionBy("home")
                .parquet(folder + "/a"),
        () ->
            Stream.of("NO", "SE", "DK")
                .forEach(home -> save(table("users").filter(col("home").equalTo(home)), "a")));
    return tests();
  }

  @TestFactory
  Stream<DynamicTest> refactors() {
    sql(
        "a CTE",
        Label.SAME,
        JOINED.formatted("name, amount"),
        "WITH people AS (SELECT * FROM users) SELECT amount, name FROM events JOIN people USING (uid)");
    sql(
        "a comma join",
        Label.SAME,
        JOINED.formatted("name"),
        "SELECT name FROM users u CROSS JOIN events e WHERE u.uid = e.uid");
    sql(
        "a right join",
        Label.SAME,
        "SELECT name, url FROM users LEFT JOIN pages USING (uid)",
        "SELECT name, url FROM pages RIGHT JOIN users USING (uid)");
    sql(
        "grouping by the other key",
        Label.SAME,
        JOINED.formatted("count(*)") + " GROUP BY e.uid, home",
        JOINED.formatted("count(*)") + " GROUP BY home, u.uid");
    sql(
        "union branches",
        Label.SAME,
        "SELECT uid FROM users UNION SELECT pid FROM pages",
        "SELECT pid FROM pages UNION SELECT uid FROM users");
    sql(
        "IN becomes EXISTS",
        Label.SAME,
        "SELECT name FROM users WHERE uid IN (SELECT uid FROM pages)",
        "SELECT name FROM users u WHERE EXISTS (SELECT 1 FROM pages p WHERE p.uid = u.uid)");
    sql(
        "DISTINCT becomes GROUP BY",
        Label.SAME,
        "SELECT DISTINCT home, plan FROM users",
        "SELECT plan, home FROM users GROUP BY 1, 2");
    sql(
        "other values and names",
        Label.SAME,
        "SELECT sum(amount) a FROM events WHERE day = 7 AND pid > 1",
        "SELECT sum(amount * 2) b FROM events WHERE 5 < pid AND 9 = day");
    sql(
        "a self-join the other way round",
        Label.SAME,
        "SELECT a.name FROM users a JOIN users b ON a.uid = b.plan",
        "SELECT a.name FROM users b JOIN users a ON b.plan = a.uid");
    job(
        "writes in another order",
        Label.SAME,
        () -> {
          save(table("users"), "a");
          save(table("pages"), "b");
        },
        () -> {
          save(table("pages"), "b");
          save(table("users"), "a");
        });
    return tests();
  }

  /** Each edit follows the Try of a failure. */
  @TestFactory
  Stream<DynamicTest> remedies() {
    sql(
        "the hint",
        Label.NO_WORSE,
        "SELECT plan, sum(price) FROM users JOIN plans USING (plan) GROUP BY plan",
        "SELECT /*+ BROADCAST(plans) */ plan, sum(price) FROM users JOIN plans USING (plan) GROUP BY plan");
    sql(
        "a union for an OR",
        Label.NO_WORSE,
        JOINED.formatted("name") + " OR e.pid = u.uid",
        JOINED.formatted("name")
            + " UNION ALL SELECT name FROM events e JOIN users u ON e.pid = u.uid");
    sql(
        "NOT EXISTS",
        Label.NO_WORSE,
        "SELECT name FROM users WHERE uid NOT IN (SELECT uid FROM pages)",
        "SELECT name FROM users u WHERE NOT EXISTS (SELECT 1 FROM pages p WHERE p.uid = u.uid)");
    sql(
        "a filter on another column",
        Label.NO_WORSE,
        "SELECT uid FROM users",
        "SELECT uid FROM users WHERE home = 'NO'");
    job(
        "a rebalance",
        Label.NO_WORSE,
        () -> table("users").write().mode("overwrite").partitionBy("home").parquet(folder + "/a"),
        () ->
            table("users")
                .repartition(col("home"))
                .write()
                .mode("overwrite")
                .partitionBy("home")
                .parquet(folder + "/a"));
    job("a persist", Label.NO_WORSE, () -> twice(totals()), () -> twice(totals().persist()));
    job(
        "one query for a loop",
        Label.NO_WORSE,
        () ->
            Stream.of("NO", "SE", "DK")
                .forEach(home -> table("users").filter(col("home").equalTo(home)).count()),
        () -> table("users").groupBy("home").count().collectAsList());
    return tests();
  }

  @Test
  void oneCauseIsOneEntryWithItsLine() {
    List<Change> changes =
        Comparison.of(
            baselineOf(capturing(() -> twice(totals().persist()))),
            baselineOf(capturing(() -> twice(totals()))));
    assertThat(changes)
        .singleElement()
        .satisfies(
            change -> {
              assertThat(change.text()).isEqualTo("events+users is no longer read from a cache");
              assertThat(change.consequences())
                  .map(Change::text)
                  .contains("new scan of events", "(events, users): new hazard RECOMPUTED");
              assertThat(change.location().orElseThrow().file()).isEqualTo("ChangesTest.java");
            });
  }

  @Test
  void rewritesThatKeepTheMeaningKeepTheBaseline() {
    Random random = new Random(13);
    for (int round = 0; round < 40; round++) {
      long shape = random.nextLong();
      List<String> forms =
          Stream.generate(() -> statement(new Random(shape), random)).limit(2).toList();
      assertThat(baselineOf(looking(() -> spark.sql(forms.get(1)))).text())
          .as("%s", forms)
          .isEqualTo(baselineOf(looking(() -> spark.sql(forms.get(0)))).text());
    }
  }

  /** The first source decides what the statement means, and the second how it is written. */
  private static String statement(Random meaning, Random style) {
    List<String> branches = new ArrayList<>();
    for (int i = meaning.nextInt(2); i < 2; i++) {
      List<String> tables =
          List.of(
                  List.of("events", "users"),
                  List.of("pages", "users"),
                  List.of("events", "pages"),
                  List.of("users", "users"))
              .get(meaning.nextInt(4));
      List<String> terms = new ArrayList<>(List.of(shuffled(style, " = ", "a.uid", "b.uid")));
      if (tables.get(1).equals("pages") && meaning.nextBoolean()) {
        terms.add(shuffled(style, " = ", "a.pid", "b.pid"));
      }
      String filter = meaning.nextBoolean() ? "a.uid % 7 > " + style.nextInt(5) : "true";
      String on = shuffled(style, " AND ", terms.toArray(String[]::new));
      String left = tables.get(0) + " a";
      String right = tables.get(1) + " b";
      boolean outer = meaning.nextInt(3) == 0;
      String from =
          outer
              ? (style.nextBoolean() ? left + " LEFT JOIN " + right : right + " RIGHT JOIN " + left)
                  + " ON "
                  + on
                  + " WHERE "
                  + filter
              : style.nextBoolean()
                  ? shuffled(style, " JOIN ", left, right)
                      + " ON "
                      + on
                      + " WHERE "
                      + filter
                      + (style.nextBoolean() ? " AND b.uid IS NOT NULL" : "")
                  : shuffled(style, " CROSS JOIN ", left, right)
                      + " WHERE "
                      + shuffled(style, " AND ", on, filter);
      branches.add(
          "SELECT a.uid x, b."
              + (tables.get(1).equals("users") ? "name" : "url")
              + " y FROM "
              + from);
    }
    return "SELECT count(*) FROM ("
        + shuffled(style, " UNION ALL ", branches.toArray(String[]::new))
        + ") GROUP BY "
        + shuffled(style, ", ", "x", "y");
  }

  private static String shuffled(Random style, String separator, String... parts) {
    List<String> order = new ArrayList<>(List.of(parts));
    Collections.shuffle(order, style);
    return String.join(separator, order);
  }

  private Stream<DynamicTest> tests() {
    return pairs.stream()
        .map(
            pair ->
                dynamicTest(
                    pair.name(),
                    () -> {
                      Baseline before = BaselineFormat.parse(baselineOf(pair.before()).text());
                      Baseline after = baselineOf(pair.after());
                      List<String> changes =
                          Comparison.of(before, after).stream()
                              .map(change -> change.verdict().label() + ": " + change.text())
                              .toList();
                      switch (pair.label()) {
                        case SAME ->
                            assertThat(after.text()).as(pair.name()).isEqualTo(before.text());
                        case WORSE ->
                            assertThat(changes)
                                .as(pair.name())
                                .anyMatch(change -> change.startsWith("regression"))
                                .noneMatch(change -> change.startsWith("improvement"));
                        case NO_WORSE ->
                            assertThat(changes)
                                .as(pair.name())
                                .isNotEmpty()
                                .noneMatch(change -> change.startsWith("regression"));
                      }
                    }));
  }

  private void sql(String name, Label label, String before, String after) {
    query(name, label, () -> spark.sql(before), () -> spark.sql(after));
  }

  private void query(
      String name, Label label, Supplier<Dataset<?>> before, Supplier<Dataset<?>> after) {
    pairs.add(new Pair(name, label, looking(before), looking(after)));
  }

  private void job(String name, Label label, Runnable before, Runnable after) {
    pairs.add(new Pair(name, label, capturing(before), capturing(after)));
  }

  private Runnable looking(Supplier<Dataset<?>> query) {
    return () -> recording = new Recording(List.of(List.of(planOf(query.get()))), Map.of());
  }

  private Runnable capturing(Runnable job) {
    return () -> {
      Capture capture = new Capture(spark);
      assertThat(Running.record(capture, job::run)).isEmpty();
      recording = capture.recording(Plan.Phase.INITIAL);
    };
  }

  private Recording recording;

  private Baseline baselineOf(Runnable form) {

    form.run();
    spark.catalog().clearCache();
    return new Subject(
            recording.plans(), new Hazards(recording.runs(), recording.idleCaches())::of, false)
        .baseline();
  }

  private Dataset<Row> table(String name) {
    return spark.table(name);
  }

  private Dataset<Row> totals() {
    return table("events")
        .join(table("users"), "uid")
        .groupBy("home")
        .sum("amount")
        .toDF("home", "total");
  }

  private void twice(Dataset<Row> rows) {
    save(rows, "a");
    save(rows.filter("total > 1"), "b");
  }

  private void save(Dataset<Row> rows, String name) {
    rows.write().mode("overwrite").parquet(folder + "/" + name);
  }
}
