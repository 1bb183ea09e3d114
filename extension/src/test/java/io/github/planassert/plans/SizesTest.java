package io.github.planassert.plans;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.planOf;
import static io.github.planassert.plan.JoinStrategy.SORT_MERGE;
import static io.github.planassert.testing.Verdicts.assertCannotTell;
import static io.github.planassert.testing.Verdicts.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.planassert.Sizes;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.internal.spark.sizes.DeclaredSize;
import io.github.planassert.internal.spark.snapshot.SizesFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SparkLocal
class SizesTest {
  @SparkLocal.Session SparkSession spark;

  @BeforeAll
  static void createTables(SparkSession spark) {
    spark.sql(
        "CREATE TABLE sales USING parquet PARTITIONED BY (day) AS SELECT id % 2 AS id, int(id / 2) AS day FROM range(0, 8, 1, 1)");
    spark.sql(
        "CREATE TABLE lands USING parquet AS SELECT id, string(id) AS name FROM range(0, 2, 1, 1)");
  }

  @Test
  @TableSize(table = "sales", size = "4GB", partitions = 4)
  @TableSize(table = "default.lands", size = "1.5 gb")
  void catalogTablesPlanLargeAndStillGiveTheirRows() {
    Dataset<Row> query =
        spark.sql("SELECT * FROM sales JOIN lands USING (id) WHERE day = 1 AND name > ''");

    assertThatPlan(query)
        .usesSortMergeJoin()
        .and()
        .scan("sales")
        .prunesPartitionsOn("day")
        .and()
        .scan("lands")
        .pushesFilterOn("name");
    assertFails(
        assertThatPlan(query)::usesBroadcastHashJoin,
        "1.0 GiB (declared; the partition filter keeps 25.0% of 4.0 GiB)",
        "1.5 GiB (declared)");
    assertThat(query.collectAsList()).hasSize(2);
    spark.sql("INSERT INTO lands VALUES (7, 'x')");
    assertThat(sizeOf(spark.table("lands"))).isEqualTo(1536L << 20);
  }

  @Test
  @TableSize(table = "in/sales", size = "4GB")
  void aPathKeepsItsWholeSizeUnderAPartitionFilterAsInProduction(@TempDir Path folder) {
    String path = folder.resolve("in/sales").toString();
    spark.table("sales").write().partitionBy("day").parquet(path);
    Dataset<Row> oneDay = spark.read().parquet(path).filter("day = 1");

    assertThat(sizeOf(oneDay)).isEqualTo(4L << 30);
    assertThatPlan(oneDay).scan("in/sales").prunesPartitionsOn("day");
    assertThat(oneDay.count()).isEqualTo(2);
  }

  @Test
  @TableSize(table = "big", size = "2t")
  @TableSize(table = "nothing", size = "2TiB")
  @TableSize(table = "narrow", size = "12MB")
  void viewsOfRowsInMemoryAndOfTables() {
    spark.sql("SELECT * FROM VALUES 1L, 2L AS t(id)").createOrReplaceTempView("big");
    spark
        .createDataFrame(List.<Row>of(), StructType.fromDDL("id BIGINT"))
        .createOrReplaceTempView("nothing");
    spark.sql("CREATE TEMP VIEW narrow AS SELECT id FROM lands");

    assertThatPlan(spark.sql("SELECT * FROM big JOIN nothing USING (id)"))
        .hasShuffleCount(2)
        .join("big", "nothing")
        .uses(SORT_MERGE);
    assertThatPlan(spark.sql("SELECT * FROM big a JOIN big b USING (id)")).reusesExchange();
    assertFails(
        () ->
            assertThatPlan(spark.sql("SELECT * FROM big JOIN narrow USING (id)"))
                .broadcasts("narrow"),
        "estimated at 12.0 MiB (declared)");
    assertThatPlan(spark.sql("SELECT * FROM narrow WHERE id = 1"))
        .scan("lands")
        .pushesFilterOn("id");
    assertThat(spark.sql("SELECT * FROM big JOIN narrow USING (id) WHERE id < 2").collectAsList())
        .containsExactly(RowFactory.create(1L));
  }

  @Test
  void assumeWorksOnEveryKindOfDatasetAndLeavesItsArgumentAlone() {
    Dataset<Row> lands = spark.table("lands");
    Dataset<Long> range = Sizes.assume(spark.range(3), "1TB");
    Dataset<Row> query = range.join(Sizes.assume(lands, "1MB"), "id");

    assertThatPlan(query).broadcasts("lands").doesNotBroadcast(range);
    assertThat(range.collectAsList()).containsExactly(0L, 1L, 2L);
    assertThat(query.count()).isEqualTo(2);
    assertThat(sizeOf(lands)).isLessThan(9999);

    assertThat(sizeOf(Sizes.assume(range, "5MB"))).isEqualTo(5L << 20);
    assertCannotTell(assertThatPlan(range.join(lands, "id"))::usesBroadcastHashJoin, "lands");
  }

  @Test
  @SparkLocal(conf = "spark.sql.sources.useV1SourceList=")
  @TableSize(table = "v2", size = "1TB")
  void v2Files(@TempDir Path folder) {
    String path = folder.resolve("v2").toString();
    spark.table("lands").write().parquet(path);
    Dataset<Row> query =
        spark
            .read()
            .parquet(path)
            .filter("name > ''")
            .join(Sizes.assume(spark.read().parquet(path), "1GB").as("small"), "id");

    assertThatPlan(query).containsOperator("BatchScan").usesSortMergeJoin();
    assertThat(planOf(query).scans())
        .map(scan -> scan.size().toString())
        .containsExactly("1.0 TiB (declared)", "1.0 GiB (declared)");
    assertThat(planOf(query).scans().get(0).filters().pushedColumns()).containsExactly("name");
    assertThat(query.count()).isEqualTo(2);
  }

  @Test
  @SparkLocal(conf = "spark.sql.cbo.enabled=true")
  @TableSize(table = "lands", size = "1TB", rows = 1000)
  void saysWhenTheCostBasedOptimizerIgnoresTheBytes() {
    assertThat(planOf(spark.table("lands")).scans().get(0).size())
        .hasToString(
            "35.2 KiB (declared; the cost-based optimizer takes rows x width and ignores the declared 1.0 TiB)");
  }

  @Test
  @TableSize(table = "lands", size = "1TB")
  void aNameThatFitsTwoTablesIsRefused() {
    spark.sql("CREATE DATABASE old");
    spark.sql("CREATE TABLE old.lands (id BIGINT) USING parquet");

    assertThatThrownBy(() -> planOf(spark.sql("SELECT * FROM lands JOIN old.lands USING (id)")))
        .hasMessageContainingAll("\"lands\" is ambiguous", "old");
  }

  @Test
  void exportWritesWhatTheCatalogKnows(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("new/sizes.json");
    spark.sql("ALTER TABLE lands ADD COLUMN padded CHAR(2)");
    spark.sql("ANALYZE TABLE lands COMPUTE STATISTICS FOR COLUMNS id");
    spark.table("lands").cache().count();

    Sizes.export(spark, file, "lands");

    String written = Files.readString(file);
    assertThat(SizesFile.parse("sizes.json", written).sizes())
        .singleElement()
        .satisfies(
            size -> {
              assertThat(size.rows()).isEqualTo(2);
              assertThat(size.bytes()).isBetween(300L, 2000L);
              assertThat(size.columns())
                  .containsExactly(
                      Map.entry("id", new DeclaredSize.ColumnStatistics(2L, 0L, "0", "1", 8L, 8L)));
            });
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Sizes.export(spark, file, "lands", "sails"))
        .withMessageContaining("Cannot export sails");
    assertThatIllegalArgumentException().isThrownBy(() -> Sizes.export(spark, file.toString()));
    assertThat(file).hasContent(written);
  }

  @Nested
  @TableSize(table = "sales", size = "1TB")
  @TableSize(table = "lands", size = "1MB")
  @TableSize(table = "codes", size = "1MB")
  class WithLazyCachesOfTheClass {
    @BeforeAll
    static void cache(SparkSession spark) {
      spark.range(2).createOrReplaceTempView("codes");
      spark.sql("CACHE LAZY TABLE lands");
      spark.sql("CACHE LAZY TABLE codes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lands", "codes"})
    void theClassesSizeHolds(String table) {
      assertThatPlan(spark.table("sales").join(spark.table(table), "id"))
          .readsFromCache()
          .usesBroadcastHashJoin();
    }

    @ParameterizedTest
    @ValueSource(strings = {"lands", "codes"})
    @TableSize(table = "lands", size = "5GB")
    @TableSize(table = "codes", size = "5GB")
    void aMethodsSizeReplacesIt(String table) {
      assertThatPlan(spark.table("sales").join(spark.table(table), "id"))
          .readsFromCache()
          .usesSortMergeJoin();
    }
  }

  private static long sizeOf(Dataset<?> dataset) {
    return planOf(dataset).scans().get(0).size().bytes().longValueExact();
  }
}
