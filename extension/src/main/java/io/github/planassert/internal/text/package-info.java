/** Plan trees, failure messages, and the reading and writing of text files. */
@NullMarked
package io.github.planassert.internal.text;

import org.jspecify.annotations.NullMarked;
