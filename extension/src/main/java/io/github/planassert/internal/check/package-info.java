/** The checks. Each says what it needs to know, and {@link Check} enforces that. */
@NullMarked
package io.github.planassert.internal.check;

import org.jspecify.annotations.NullMarked;
