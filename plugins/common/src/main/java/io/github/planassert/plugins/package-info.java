/** What the build plugins share. It is not API. */
@NullMarked
package io.github.planassert.plugins;

import org.jspecify.annotations.NullMarked;
