package io.github.planassert.internal.spark.bridge;

import org.apache.spark.sql.SparkSessionExtensions;

/**
 * Those of a session that planassert makes, which has the rules for sizes, places and hints
 * already.
 */
public final class OwnExtensions extends SparkSessionExtensions {}
