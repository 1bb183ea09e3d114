package io.github.planassert;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares how large a table is in production, so that Spark plans the test as it will plan there.
 * The fixture still supplies the rows. It implies {@link SparkLocal}, though a guarded test gets
 * that session only if it takes it as a parameter or a field.
 *
 * <pre>{@code
 * @TableSize(table = "orders", size = "2TB")
 * @TableSize(table = "countries", size = "40KB")
 * }</pre>
 *
 * <p>Once a test declares any size, a check whose verdict would rest on a fixture's size fails with
 * "cannot tell".
 */
@Target({ElementType.TYPE, ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@Repeatable(TableSize.Several.class)
@SparkLocal
public @interface TableSize {
  /**
   * A catalog name or a path, or the end of either; or a view name or alias. In a pattern such as
   * {@code "dim_*"} or {@code "raw/**"}, one star stays within a part of the name and two do not.
   * {@code "*"} is every table.
   */
  String table();

  /**
   * Such as "2TB", "1.5GB" or a number of bytes. Units are powers of 1024, as in Spark. {@code
   * "actual"} says that the data at hand is the real thing.
   */
  String size();

  /** The number of rows, which only the cost-based optimizer uses. */
  long rows() default Long.MIN_VALUE;

  /**
   * The number of partitions, if they are about equally large. A filter on one then keeps its
   * share.
   */
  int partitions() default Integer.MIN_VALUE;

  /**
   * Whether production's catalog has statistics for the table: {@code analyzed = false}. An array,
   * so that it can be unstated.
   */
  boolean[] analyzed() default {};

  /** Holds repeated {@link TableSize} annotations. The compiler adds it. */
  @Target({ElementType.TYPE, ElementType.METHOD, ElementType.ANNOTATION_TYPE})
  @Retention(RetentionPolicy.RUNTIME)
  @Documented
  @Inherited
  @SparkLocal
  @interface Several {
    TableSize[] value();
  }
}
