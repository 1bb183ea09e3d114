package io.github.planassert;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares production sizes from JSON files, such as those that {@link Sizes#export} writes. A
 * {@link TableSize} beside it overrides a file's entry. It implies {@link SparkLocal}, as {@link
 * TableSize} does.
 *
 * <pre>{@code
 * {"tables": {"orders": {"size": "2TB", "rows": 9000000000}}}
 * }</pre>
 */
@Target({ElementType.TYPE, ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@SparkLocal
public @interface TableSizes {
  /** Class-path resources, or with {@code file:} paths relative to the module. */
  String[] value();
}
