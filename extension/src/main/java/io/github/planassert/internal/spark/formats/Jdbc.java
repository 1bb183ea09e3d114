package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.SparkObject;

/** Recognizes tables behind JDBC. */
public final class Jdbc {
  private Jdbc() {}

  /** For a V1 relation, or the one that a V2 scan falls back to. */
  public static boolean isRelation(SparkObject relation) {
    return relation.type().startsWith("JDBC")
        || relation.value().getClass().getName().contains(".jdbc.");
  }
}
