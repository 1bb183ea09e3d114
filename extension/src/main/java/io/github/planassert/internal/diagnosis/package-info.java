/** Why Spark planned as it did, what would change that, and which shapes of plan are hazards. */
@NullMarked
package io.github.planassert.internal.diagnosis;

import org.jspecify.annotations.NullMarked;
