package io.github.planassert.internal.baseline;

import static java.util.Comparator.comparing;

import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.Volumes;
import io.github.planassert.plan.Location;
import io.github.planassert.plan.Query;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One difference between a baseline and a plan.
 *
 * @param step where it shows in the plan, or null for something that is gone
 * @param detail the column or hazard concerned; otherwise empty
 * @param tables those that it concerns
 * @param query equal for the changes of one query
 * @param consequences the other differences that it explains
 */
public record Change(
    Verdict verdict,
    Topic topic,
    String text,
    @Nullable Step step,
    String detail,
    Set<String> tables,
    int query,
    List<Change> consequences) {
  /** What a change means for the cost, worst first. */
  public enum Verdict {
    REGRESSION,
    NEUTRAL,
    IMPROVEMENT;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }

    /** A regression if the cost has grown. */
    static Verdict of(long before, long after) {
      return after > before ? REGRESSION : after < before ? IMPROVEMENT : NEUTRAL;
    }
  }

  /** What changed, which decides how it is explained. */
  public enum Topic {
    /** A join's strategy or build side. */
    JOIN,
    /** A join that is new or gone. */
    JOIN_COUNT,
    SCAN,
    SHUFFLE,
    PUSHDOWN,
    PRUNING,
    DYNAMIC_PRUNING,
    RUNTIME_FILTER,
    BUCKETS,
    COLUMNS,
    REUSE,
    CACHE,
    HAZARD,
    /** A query that is new or gone, or its action. */
    QUERY,
    /** What a stream holds between its batches. */
    STATE,
    /** Any other operator. */
    OPERATOR,
    OTHER
  }

  /** A change at a step of the plan, or of the baseline if that is gone. */
  static Change at(Step step, Verdict verdict, Topic topic, String text) {
    return new Change(verdict, topic, text, step, "", step.tables(), -1, List.of());
  }

  Change about(String what) {
    return new Change(verdict, topic, text, step, what, tables, query, consequences);
  }

  Change gone() {
    return new Change(verdict, topic, text, null, detail, tables, query, consequences);
  }

  Change inQuery(int number) {
    return new Change(verdict, topic, text, step, detail, tables, number, consequences);
  }

  Change explaining(List<Change> effects) {
    return new Change(verdict, topic, text, step, detail, tables, query, effects);
  }

  public Optional<Step.Live> live() {
    return Optional.ofNullable(step).flatMap(Step::live);
  }

  /** The hazard that it reports, if the plan is at hand. */
  public Optional<Finding> finding() {
    return Stream.ofNullable(step)
        .flatMap(found -> found.findings().stream())
        .filter(finding -> topic == Topic.HAZARD && finding.hazard().name().equals(detail))
        .findFirst();
  }

  /** The line of the operator, or else of the action. */
  public Optional<Location> location() {
    return finding()
        .flatMap(Finding::location)
        .or(() -> live().flatMap(live -> ownLineIn(live).or(live.plan()::location)));
  }

  private Optional<Location> ownLineIn(Step.Live live) {
    Query.Streaming streaming = live.plan().query().streaming();
    if (topic == Topic.STATE && streaming != null) {
      return streaming.state().stream()
          .filter(state -> state.kind().name().equals(detail))
          .min(comparing(Query.State::bounded))
          .flatMap(Query.State::location);
    }
    return topic == Topic.QUERY ? Optional.empty() : live.node().location();
  }

  /** The declared bytes that it concerns. */
  public double bytes() {
    return live().map(live -> Volumes.into(live.node())).orElse(0.0);
  }
}
