package io.github.planassert.internal.spark.sizes;

import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;

/** A planner strategy's method as Scala 2.12 spells it, so that the compiler adds a bridge. */
interface Scala212Strategy {
  scala.collection.Seq<SparkPlan> apply(LogicalPlan plan);
}
