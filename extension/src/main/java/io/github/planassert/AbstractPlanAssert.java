package io.github.planassert;

import java.util.function.Consumer;
import java.util.function.Function;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.AssertionErrorCollector;
import org.jspecify.annotations.Nullable;

/**
 * What the assertions of this library share: descriptions and soft assertions that survive
 * navigation, which AssertJ's own proxies would lose.
 */
public abstract class AbstractPlanAssert<S extends AbstractPlanAssert<S, A>, A>
    extends AbstractAssert<S, A> {
  private final @Nullable AssertionErrorCollector collector;
  private final boolean inert;

  /** With a null subject the assertion is inert: its selection has already failed, softly. */
  AbstractPlanAssert(
      @Nullable A subject, Class<?> selfType, @Nullable AssertionErrorCollector collector) {
    super(subject, selfType);
    this.collector = collector;
    this.inert = subject == null;
  }

  final S check(Consumer<A> check) {
    select(
        subject -> {
          check.accept(subject);
          return subject;
        });
    return myself;
  }

  /** The selection, or null after a soft failure. */
  final <T> @Nullable T select(Function<A, T> selection) {
    if (inert) {
      return null;
    }
    try {
      T selected = selection.apply(actual);
      if (collector != null) {
        collector.succeeded();
      }
      return selected;
    } catch (Unmet unmet) {
      if (collector == null) {
        throw toError(unmet);
      }
      collector.collectAssertionError(toError(unmet));
      return null;
    }
  }

  /** Hands this assertion's description to one that it navigates to. */
  final <N extends AbstractAssert<N, ?>> N describing(N next) {
    return info.hasDescription() ? next.describedAs(info.description()) : next;
  }

  final @Nullable AssertionErrorCollector collector() {
    return collector;
  }

  final AssertionError toError(Unmet unmet) {
    // As an argument, so that a % in a name or a filter stays text.
    return unmet.expected == null
        ? failure("%s", unmet.getMessage())
        : failureWithActualExpected(unmet.actual, unmet.expected, "%s", unmet.getMessage());
  }
}
