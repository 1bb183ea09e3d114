/**
 * A run and its running test, for any test framework: settings, sizes in force, baseline files and
 * verdicts.
 */
@NullMarked
package io.github.planassert.internal.run;

import org.jspecify.annotations.NullMarked;
