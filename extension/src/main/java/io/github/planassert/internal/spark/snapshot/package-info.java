/**
 * The sizes file and the snapshot: their text, their export from production, and the empty tables
 * made from them.
 */
@NullMarked
package io.github.planassert.internal.spark.snapshot;

import org.jspecify.annotations.NullMarked;
