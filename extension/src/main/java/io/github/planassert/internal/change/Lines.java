package io.github.planassert.internal.change;

import static java.util.Comparator.comparing;

import io.github.planassert.internal.baseline.Fact;
import io.github.planassert.internal.baseline.PerRowForm;
import io.github.planassert.internal.baseline.Step;
import io.github.planassert.internal.change.Change.Topic;
import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.plan.BlockedFilter;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Location;
import io.github.planassert.plan.Query;
import io.github.planassert.plan.Scan;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the line of code to blame for a change. */
final class Lines {
  private Lines() {}

  /** Empty for something that is gone, and where only the line of the action is known. */
  static Optional<Location> of(Change change) {
    return change.live().flatMap(live -> ofColumn(change, live).or(() -> ofStep(change, live)));
  }

  /** The line of its action, or of the last step of a Dataset that is handed on. */
  static Optional<Location> ofQuery(Step query) {
    return query
        .live()
        .map(Step.Live::plan)
        .flatMap(
            plan ->
                plan.location()
                    .or(
                        () ->
                            plan.scans().stream()
                                .flatMap(scan -> scan.lines().ofResult().stream())
                                .findFirst()));
  }

  private static Optional<Location> ofStep(Change change, Step.Live live) {
    Query.Streaming streaming = live.plan().query().streaming();
    return switch (change.topic()) {
      case HAZARD -> change.finding().flatMap(Finding::location);
      case QUERY -> ofQuery(change.step());
      case CALLS ->
          change.step().get(Fact.RUNS).stream()
              .filter(calls -> calls.toString().equals(change.detail()))
              .flatMap(
                  calls ->
                      live.calls().stream()
                          .filter(
                              call ->
                                  calls.on().isEmpty()
                                      ? call.kind() == calls.kind()
                                      : PerRowForm.isAmong(call, calls)))
              .flatMap(call -> call.line().get().stream())
              .findFirst();
      case STATE ->
          Stream.ofNullable(streaming)
              .flatMap(stream -> stream.state().stream())
              .filter(state -> state.kind().name().equals(change.detail()))
              .min(comparing(Query.State::bounded))
              .flatMap(Query.State::location);
      default -> live.node().location();
    };
  }

  private static Optional<Location> ofColumn(Change change, Step.Live live) {
    if (!(live.node() instanceof Scan scan)) {
      return Optional.empty();
    }
    if (change.isHazard(Hazard.BLOCKED_FILTER)) {
      return scan.blockedFilters().stream()
          .filter(
              filter ->
                  Set.of(
                          BlockedFilter.Cause.CAST,
                          BlockedFilter.Cause.UDF,
                          BlockedFilter.Cause.RANDOM,
                          BlockedFilter.Cause.LAMBDA)
                      .contains(filter.cause()))
          .flatMap(filter -> scan.lines().ofFilterOn(filter.columns().get(0)).stream())
          .findFirst();
    }
    if (change.topic() == Topic.COLUMNS) {
      return scan.lines().ofUse(change.detail());
    }
    return Set.of(Topic.PUSHDOWN, Topic.PRUNING, Topic.FILTER).contains(change.topic())
        ? scan.lines().ofFilterOn(change.detail())
        : Optional.empty();
  }
}
