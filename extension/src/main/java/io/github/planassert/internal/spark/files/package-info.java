/** planassert's own folder, and each session's copy of its tables in it. */
@NullMarked
package io.github.planassert.internal.spark.files;

import org.jspecify.annotations.NullMarked;
