/** What is particular to a table format. */
@NullMarked
package io.github.planassert.internal.spark.formats;

import org.jspecify.annotations.NullMarked;
