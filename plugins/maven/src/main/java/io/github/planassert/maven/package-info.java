/** The Maven plugin. */
@NullMarked
package io.github.planassert.maven;

import org.jspecify.annotations.NullMarked;
