/**
 * JUnit's extensions and listener, the annotations' declarations, the current test and its
 * baselines.
 */
@NullMarked
package io.github.planassert.internal.junit;

import org.jspecify.annotations.NullMarked;
