/** The test that is running, the settings of the run, and the files that tests name. */
@NullMarked
package io.github.planassert.internal.run;

import org.jspecify.annotations.NullMarked;
