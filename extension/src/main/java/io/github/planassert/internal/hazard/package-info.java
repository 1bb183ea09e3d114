/** One small class for each hazard. */
@NullMarked
package io.github.planassert.internal.hazard;

import org.jspecify.annotations.NullMarked;
