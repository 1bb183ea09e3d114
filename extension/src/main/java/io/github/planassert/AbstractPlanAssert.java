package io.github.planassert;

import io.github.planassert.internal.check.Check;
import io.github.planassert.internal.check.Unmet;
import io.github.planassert.internal.check.Verdict;
import io.github.planassert.internal.run.Running;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.AssertionErrorCollector;
import org.assertj.core.api.Condition;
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

  @Override
  protected S satisfiesForProxy(Consumer<? super A>[] requirements) {
    return inherited(() -> super.satisfiesForProxy(requirements));
  }

  @Override
  protected S satisfiesAnyOfForProxy(Consumer<? super A>[] alternatives) {
    return inherited(() -> super.satisfiesAnyOfForProxy(alternatives));
  }

  @Override
  public S satisfies(Condition<? super A> condition) {
    return inherited(() -> super.satisfies(condition));
  }

  @Override
  public S matches(Predicate<? super A> predicate) {
    return inherited(() -> super.matches(predicate));
  }

  @Override
  public S matches(Predicate<? super A> predicate, String description) {
    return inherited(() -> super.matches(predicate, description));
  }

  @Override
  public S doesNotMatch(Predicate<? super A> predicate) {
    return inherited(() -> super.doesNotMatch(predicate));
  }

  @Override
  public S doesNotMatch(Predicate<? super A> predicate, String description) {
    return inherited(() -> super.doesNotMatch(predicate, description));
  }

  @Override
  public S is(Condition<? super A> condition) {
    return inherited(() -> super.is(condition));
  }

  @Override
  public S isNot(Condition<? super A> condition) {
    return inherited(() -> super.isNot(condition));
  }

  @Override
  public S has(Condition<? super A> condition) {
    return inherited(() -> super.has(condition));
  }

  @Override
  public S doesNotHave(Condition<? super A> condition) {
    return inherited(() -> super.doesNotHave(condition));
  }

  /**
   * What must be known for a condition of the user's, which may look at anything in the subject.
   */
  abstract List<Check> needsOfCondition(A subject);

  /** Runs one of AssertJ's own checks, which knows nothing of the collector. */
  private S inherited(Runnable check) {
    try {
      return check(subject -> Check.onceCertain(needsOfCondition(subject), check));
    } catch (AssertionError failure) {
      if (collector == null) {
        throw failure;
      }
      collector.collectAssertionError(failure);
      return myself;
    }
  }

  final S check(Function<A, Verdict> check) {
    select(
        subject -> {
          check.apply(subject).enforce();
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
      Running.noteUnmetCheck();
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
