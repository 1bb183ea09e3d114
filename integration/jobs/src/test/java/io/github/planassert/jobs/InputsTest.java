package io.github.planassert.jobs;

import static io.github.planassert.jobs.Guarded.line;
import static io.github.planassert.jobs.Guarded.test;
import static io.github.planassert.jobs.Shop.newSession;
import static io.github.planassert.jobs.Shop.orders;
import static io.github.planassert.jobs.Shop.production;
import static io.github.planassert.jobs.Shop.rows;
import static io.github.planassert.jobs.Shop.stores;
import static io.github.planassert.jobs.Shop.withViews;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.shop.Jobs;
import com.acme.shop.Pipeline;
import io.github.planassert.Sizes;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.DiscoverySelector;

class InputsTest extends OnOwnSpark {
  private static DiscoverySelector onRows(Supplier<Dataset<Row>> job) {
    return test(
        () -> {
          newSession();
          job.get().collectAsList();
        });
  }

  @Test
  void anArgumentIsNamedByItsPlace() {
    Guarded guarded = guarded();
    assertThat(guarded.accept(onRows(() -> Jobs.enrich(orders(), stores()))))
        .isEqualTo(
            """
        planassert baseline 3
        Query
          BroadcastHashJoin INNER builds [right] because [hint] on [Jobs.enrich#1.id = Jobs.enrich#2.id]
            Scan Jobs.enrich#1 reads [*]
            Broadcast
              Scan Jobs.enrich#2 reads [*]
        """);
    assertThat(guarded.reportFile("report.md")).contains("Jobs.enrich#2 has the columns id, name");
    assertThat(guarded.edited("check", onRows(() -> Jobs.enrich(orders(), stores()))))
        .singleElement()
        .asString()
        .contains("broadcast became sort-merge", line("Jobs.java", "enrich"));
  }

  @Test
  void inputsWithTheSameColumnsAreToldApart() {
    assertThat(guarded().afterEdit(onRows(() -> Jobs.swapsItsSides(orders(), orders())))).isEmpty();
    assertThat(guarded().afterEdit(onRows(() -> Jobs.hintsTheOtherSide(orders(), orders()))))
        .singleElement()
        .asString()
        .contains("cannot tell", "builds Jobs.hintsTheOtherSide#1");
  }

  @Test
  void oneStubForTwoArgumentsIsTwoInputs() {
    String apart =
        guarded()
            .accept(
                test(
                    () -> {
                      newSession();
                      Jobs.reconcile(orders(), orders());
                    }));
    assertThat(
            guarded()
                .accept(
                    test(
                        () -> {
                          newSession();
                          Dataset<Row> stub = orders();
                          Jobs.reconcile(stub, stub);
                        })))
        .isEqualTo(apart)
        .doesNotContain("RECOMPUTED");
  }

  @Test
  void anInputIsTheOneTableThatHasItsColumns() {
    Guarded guarded = guarded().withSizes(production("10MB", "1MB"));
    assertThat(guarded.afterEdit(onRows(() -> Jobs.oneDay(orders()))))
        .singleElement()
        .asString()
        .contains("lost partition pruning on day (orders)");
    assertThat(guarded.reportFile("report.md")).contains("Jobs.oneDay#1 is taken for orders");

    assertThat(
            guarded()
                .withSizes(production("10MB", "1MB"))
                .accept(
                    onRows(() -> Pipeline.LOOKUP.of(orders(), orders().select("id", "amount")))))
        .as("one table for two inputs")
        .doesNotContain("Scan orders");
    assertThat(
            guarded()
                .withSizes(production("10MB", "1MB"))
                .accept(onRows(() -> Jobs.withoutAmounts(rows(1, "name STRING")))))
        .as("a part of a small table")
        .doesNotContain("Scan stores");
  }

  @Test
  void ofTablesWithTheSameColumnsAViewIsTheOneOfItsName() {
    String twin =
        "{\"format\": \"parquet\", \"schema\": [\"id BIGINT\", \"name STRING\"], \"size\": \"1MB\"}";
    Guarded guarded =
        guarded()
            .withSizes(
                "{\"tables\": {\"shop.stores\": " + twin + ", \"shop.depots\": " + twin + "}}");

    assertThat(
            guarded.accept(
                onRows(
                    () -> {
                      stores().createOrReplaceTempView("stores");
                      return Pipeline.LOOKUP.of(orders(), SparkSession.active().table("stores"));
                    })))
        .contains("Scan shop.stores", "BroadcastHashJoin");
  }

  @Test
  void aColumnThatIsNoLongerDroppedIsAChangeThatPasses() {
    assertThat(guarded().afterEdit(onRows(() -> Jobs.withoutAmounts(orders())))).isEmpty();
    assertThat(
            guarded()
                .with("planassert.failOn", "change")
                .afterEdit(onRows(() -> Jobs.withoutAmounts(orders()))))
        .singleElement()
        .asString()
        .contains("neutral", "reads 1 more column: amount");
  }

  @Test
  void aSizeThatTheTestAssumesCounts() {
    assertThat(
            guarded()
                .accept(
                    onRows(() -> Pipeline.PLAIN_JOIN.of(orders(), Sizes.assume(stores(), "1MB")))))
        .contains("BroadcastHashJoin");
  }

  @Test
  void aBareTableKeepsItsPartitionsAndAViewOnSqlIsAnInput() {
    assertThat(
            guarded()
                .accept(
                    test(
                        () -> {
                          SparkSession spark = newSession();
                          String path = newFolder() + "/sales";
                          orders().write().partitionBy("day").parquet(path);
                          spark.sql(
                              "CREATE TEMPORARY VIEW stores AS SELECT * FROM VALUES (1L, 'a') AS given(id, name) LIMIT 1");
                          spark.read().parquet(path).limit(5).createOrReplaceTempView("orders");
                          Pipeline.PLAIN_JOIN.ofViews(spark).count();
                        })))
        .contains(
            "SortMergeJoin",
            "Scan orders reads [amount, id] prunes [day: one]",
            "Scan stores reads [id, name]")
        .doesNotContain("Limit");
  }

  @Test
  void oddColumnsAreNoObstacle() {
    Guarded guarded = guarded();
    assertThat(
            guarded.accept(
                onRows(
                    () ->
                        Jobs.oneDay(
                            orders()
                                .selectExpr(
                                    "*",
                                    "id",
                                    "NULL nothing",
                                    "make_interval(1) span",
                                    "named_struct('a', id) `a.b c`")
                                .drop("span")))))
        .contains("Scan Jobs.oneDay#1 reads [*] pushes [amount, day]");
    assertThat(guarded.reportFile("report.md")).doesNotContain("Not guarded");
  }

  @Test
  void theFileToFillInWorksAsItIsAndOnceItIsFilled() {
    DiscoverySelector tests =
        test(
            () -> {
              SparkSession spark = newSession();
              String root = newFolder();
              orders().write().parquet(root + "/in/orders");
              orders().write().parquet(root + "/late/orders");
              Jobs.moves(spark, root);
              Pipeline.PLAIN_JOIN.of(orders(), stores()).count();
            });
    Guarded guarded = guarded();
    guarded.accept(tests);
    String file = guarded.reportFile("sizes-to-fill-in.json");
    assertThat(file)
        .contains("\"in/orders\"", "\"late/orders\"", "\"Pipeline.of#1\"", "\"Pipeline.of#2\"")
        .doesNotContain("out/");

    assertThat(guarded.withSizes(file).check(tests)).isEmpty();
    assertThat(guarded.withSizes(file.replace("100GB", "1MB")).accept(tests))
        .doesNotContain("SortMergeJoin");
    assertThat(guarded.reportFile("report.md")).doesNotContain("for want of a size");
  }

  @Test
  void anRddHasNoSizeAndACheckpointHasItsOwn() {
    assertThat(
            guarded()
                .withSizes(production("10MB", "1MB"))
                .accept(test(() -> Jobs.viaRdd(withViews()))))
        .contains("SortMergeJoin INNER on [orders.id = stores.id]");
    assertThat(
            guarded()
                .accept(
                    test(
                        () -> {
                          newSession();
                          Jobs.twoCheckpoints(orders());
                        })))
        .contains("BroadcastHashJoin INNER builds [right] because [size]");
  }
}
