/** An immutable model of a Spark physical plan, free of Spark and Scala types. */
@NullMarked
package io.github.planassert.plan;

import org.jspecify.annotations.NullMarked;
