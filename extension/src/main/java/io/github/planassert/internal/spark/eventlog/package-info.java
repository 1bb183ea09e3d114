/** Reads Spark's event logs for what their queries' scans and settings say of production. */
@NullMarked
package io.github.planassert.internal.spark.eventlog;

import org.jspecify.annotations.NullMarked;
