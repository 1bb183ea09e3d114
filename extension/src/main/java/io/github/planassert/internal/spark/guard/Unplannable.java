package io.github.planassert.internal.spark.guard;

/** A query cannot be planned aside, through no fault of ours. */
final class Unplannable extends RuntimeException {
  private static final long serialVersionUID = 1;

  Unplannable(Throwable cause) {
    super(cause.toString().lines().findFirst().orElse(""), cause);
  }
}
