package io.github.planassert.internal.junit;

import io.github.planassert.internal.spark.session.Scope;
import io.github.planassert.internal.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Fails a method whose {@code @TableSize} matched nothing, since a typo there leaves the class's
 * size in force.
 */
final class UnmatchedSizes {
  /** The methods with a test that has run, and whether all went well in them. */
  private static final Map<String, Boolean> METHODS = new ConcurrentHashMap<>();

  private UnmatchedSizes() {}

  /** Takes note of a test. One that failed, or had a check fail, says nothing about the sizes. */
  static void noteRun(ExtensionContext context, boolean smooth) {
    METHODS.merge(Scopes.methodOf(context).getUniqueId(), smooth, Boolean::logicalAnd);
  }

  /** Called as the method ends: for a parameterized one, after its last run. */
  static void refuse(ExtensionContext method, Scope.Setup declared) {
    List<String> names =
        Objects.equals(METHODS.remove(method.getUniqueId()), true)
                && method.getExecutionException().isEmpty()
            ? declared.sizes().unmatched()
            : List.of();
    if (!names.isEmpty()) {
      throw new AssertionError(
          "@TableSize on this method names "
              + Words.list(names)
              + ", but no query of the test reads a table, view or alias of that name, so the size had no effect. Correct the name, or remove the annotation.");
    }
  }
}
