package io.github.planassert.internal.spark.sizes;

import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;

/** A plan node's methods as Scala 2.12 spells them, so that the compiler adds bridges. */
interface Scala212Node {
  scala.collection.Seq<LogicalPlan> children();

  scala.collection.Seq<Attribute> output();

  TreeNode<?> withNewChildrenInternal(scala.collection.IndexedSeq<LogicalPlan> children);
}
