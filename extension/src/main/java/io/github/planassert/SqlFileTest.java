package io.github.planassert;

import io.github.planassert.internal.jupiter.SqlFileExtension;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Makes one test of each {@code .sql} file in a folder and its subfolders. The test gets the file's
 * last statement as a {@code Dataset<Row>}, and its baseline is named after the file. It implies
 * {@link SparkLocal}.
 *
 * <pre>{@code
 * @SqlFileTest("queries")
 * void keepsItsPlan(Dataset<Row> query) {
 *   assertThatPlan(query).hasNoHazards().matchesBaseline();
 * }
 * }</pre>
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@TestTemplate
@SparkLocal
@ExtendWith(SqlFileExtension.class)
public @interface SqlFileTest {
  /** A class-path folder, or with {@code file:} one relative to the module. */
  String value();
}
