/** The Gradle plugin. */
@NullMarked
package io.github.planassert.gradle;

import org.jspecify.annotations.NullMarked;
