package io.github.planassert.formats;

import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.testing.Verdicts.assertCannotTell;

import io.github.planassert.PlanAssert;
import io.github.planassert.SparkLocal;
import io.github.planassert.TableSize;
import io.github.planassert.plan.JoinStrategy;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Comet stands for any extension that plans joins and shuffles with operators of its own. */
@SparkLocal(
    conf = {
      "spark.sql.extensions=org.apache.comet.CometSparkSessionExtensions",
      "spark.shuffle.manager=org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager",
      "spark.memory.offHeap.enabled=true",
      "spark.memory.offHeap.size=64m"
    })
@TableSize(table = "stock", size = "2TB")
class CometTest {
  private static PlanAssert selfJoin(SparkSession spark) {
    spark.sql("CREATE TABLE stock (item INT, shelf INT) USING parquet");
    return assertThatPlan(spark.sql("SELECT * FROM stock a JOIN stock b ON a.item = b.shelf"));
  }

  @Test
  void nothingIsRuledOutAmongUnknownOperators(SparkSession spark) {
    PlanAssert plan = selfJoin(spark);
    assertCannotTell(
        () -> plan.doesNotUse(JoinStrategy.SORT_MERGE), "does not know the operator", "Comet");
    assertCannotTell(() -> plan.join("a", "b").hasNoShuffle(), "spark.sql.extensions=");
  }

  @Test
  @SparkLocal(conf = "spark.sql.extensions=")
  void theAdviceEndsTheDoubt(SparkSession spark) {
    selfJoin(spark).usesSortMergeJoin().and().hasNoHazards();
  }
}
