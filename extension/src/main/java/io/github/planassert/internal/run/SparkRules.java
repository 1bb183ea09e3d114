package io.github.planassert.internal.run;

import io.github.planassert.internal.spark.record.Tap;

/**
 * Leads what happens in Spark to the running test. Public only for Spark's {@code ServiceLoader}.
 */
public final class SparkRules extends Tap {
  public SparkRules() {
    super(Running::listeners);
  }
}
