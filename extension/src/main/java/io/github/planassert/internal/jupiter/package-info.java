/** Tells {@code internal.run} where the classes and tests of JUnit Jupiter begin and end. */
@NullMarked
package io.github.planassert.internal.jupiter;

import org.jspecify.annotations.NullMarked;
