/**
 * All contact with Catalyst, Scala and the differences between Spark versions. This package holds
 * the bridge; its subpackages use it to read plans, run sessions, declare sizes and capture
 * queries.
 */
@NullMarked
package io.github.planassert.internal.spark;

import org.jspecify.annotations.NullMarked;
