/** The canonical form of a plan, the files that store it, and the comparison of two of them. */
@NullMarked
package io.github.planassert.internal.baseline;

import org.jspecify.annotations.NullMarked;
