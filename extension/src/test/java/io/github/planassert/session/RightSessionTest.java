package io.github.planassert.session;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.assertThatPlans;
import static io.github.planassert.PlanAssertions.planOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@SparkLocal
@TestMethodOrder(MethodOrderer.MethodName.class)
class RightSessionTest {
  private static SparkSession ofClass;
  private static SparkSession ofEarlierTest;
  private static Dataset<Row> madeBeforeAll;
  private static Dataset<Row> ofEarlierTestsTable;

  @BeforeAll
  static void keepTheSession() {
    ofClass = SparkSession.builder().master("local[1]").getOrCreate();
    madeBeforeAll = join(ofClass);
  }

  private static Dataset<Row> join(SparkSession spark) {
    return spark.range(10).as("a").join(spark.range(11).as("b"), "id");
  }

  @Test
  @SparkLocal(shufflePartitions = 3)
  @TableSize(table = "a", size = "2TB")
  @TableSize(table = "b", size = "2TB")
  void aTestsSizesAndSettingsReachTheClassesSession() {
    keep(SparkSession.active());
    assertThatPlan(join(ofClass)).usesSortMergeJoin();
    assertThatPlans(ofClass, () -> join(ofClass).collectAsList()).single().usesSortMergeJoin();
    assertThat(ofClass.conf().get("spark.sql.shuffle.partitions")).isEqualTo("3");
    assertThatThrownBy(() -> assertThatPlans(ofClass, () -> madeBeforeAll.collectAsList()))
        .hasMessageContainingAll("session of the test class", "a size for a", "partitions=3");
  }

  private static void keep(SparkSession spark) {
    ofEarlierTest = spark;
    spark.sql("CREATE TABLE gone USING parquet AS SELECT 1 AS id");
    ofEarlierTestsTable = spark.table("gone");
  }

  @Test
  void bTheNextTestFindsTheClassesSessionAsItWas() {
    assertThatPlans(ofClass, () -> join(ofClass).collectAsList()).single().usesBroadcastHashJoin();
    assertThat(ofClass.conf().get("spark.sql.shuffle.partitions")).isEqualTo("200");
    assertThatPlan(madeBeforeAll).usesBroadcastHashJoin();
    assertThatThrownBy(() -> assertThatPlans(ofClass, () -> madeBeforeAll.collectAsList()))
        .hasMessageContaining("keeps the plan");
  }

  @Test
  void cAnEarlierTestsSessionIsRefusedWhereItDiffers(SparkSession spark) {
    assertThatThrownBy(() -> assertThatPlan(join(ofEarlierTest)).usesSortMergeJoin())
        .hasMessageContainingAll("earlier test", "a size for a", "partitions=3", "getOrCreate()");
    assertThatThrownBy(() -> assertThatPlans(spark, () -> join(ofEarlierTest).count()))
        .hasMessageContaining("earlier test");
  }

  @Test
  @SparkLocal(shufflePartitions = 3)
  @TableSize(table = "a", size = "2TB")
  @TableSize(table = "b", size = "2TB")
  void dAnEarlierTestsSessionServesWhereItIsTheSameButItsTablesDoNot() {
    assertThatPlan(join(ofEarlierTest)).usesSortMergeJoin();
    assertThatThrownBy(() -> assertThatPlan(ofEarlierTestsTable).hasNoShuffle())
        .hasMessageContainingAll("ended with that test", "gone");
  }

  @Test
  void eASettingChangedInTheTestsSessionIsMissedInTheClasses(SparkSession spark) {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    assertThatThrownBy(() -> assertThatPlan(join(ofClass)).usesBroadcastHashJoin())
        .hasMessageContaining("autoBroadcastJoinThreshold=-1");
  }

  static Stream<Arguments> foreignDatasets() {
    SparkSession spark = SparkSession.builder().master("local[1]").getOrCreate();
    SparkSession.clearActiveSession();
    SparkSession.clearDefaultSession();
    return Stream.of(Arguments.of(join(spark)));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("foreignDatasets")
  @TableSize(table = "a", size = "2TB")
  void fADatasetOfAMethodSourceIsRefused(Dataset<Row> join) {
    assertThatThrownBy(() -> assertThatPlan(join).usesBroadcastHashJoin())
        .hasMessageContainingAll("@MethodSource", "a size for a");
  }

  @Test
  @SparkLocal(conf = "spark.rdd.compress=true")
  void gADatasetOfAReplacedContextSaysSo() {
    assertThatThrownBy(() -> assertThatPlan(madeBeforeAll).usesBroadcastHashJoin())
        .hasMessageContaining("SparkContext has stopped");
  }

  @Nested
  class WithACache {
    private static SparkSession caching;

    @BeforeAll
    static void cache(SparkSession spark) {
      caching = spark;
      join(spark).cache();
    }

    @Test
    @SparkLocal(autoBroadcastJoinThreshold = "-1")
    void aPlanCachedByTheClassIsNotTakenForTheTests() {
      assertThatThrownBy(() -> assertThatPlan(join(caching)).readsFromCache())
          .hasMessageContaining("cached Datasets");
    }
  }

  @Nested
  class WithAConstructor {
    private final Dataset<Row> made;

    WithAConstructor(SparkSession spark) {
      spark.sql("CREATE TABLE made (id INT) USING parquet");
      made = spark.table("made");
    }

    @Test
    @Disabled("Before JUnit 5.12 it still gets an instance, whose table must not stay.")
    void isSkipped() {}

    @RepeatedTest(2)
    void eachInstanceHasItsTestsSession(SparkSession spark) {
      assertThat(made.sparkSession()).isSameAs(spark);
    }

    @RepeatedTest(2)
    @TableSize(table = "made", size = "1TB")
    void aTestWithSizesSeesWhatItsConstructorMade(SparkSession spark) {
      assertThat(planOf(spark.table("made")).scans().get(0).size())
          .hasToString("1.0 TiB (declared)");
    }
  }
}
