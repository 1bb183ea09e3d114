package io.github.planassert.internal.spark.capture;

import io.github.planassert.internal.spark.places.UserFrames;
import io.github.planassert.plan.Call;
import io.github.planassert.plan.Plan;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Describes the call that started an execution. */
final class Calls {
  private Calls() {}

  static Call of(Execution execution, boolean writes, List<Plan> idleCaches) {
    UserFrames frames = UserFrames.parse(execution.callSite);
    Call.Kind kind =
        writes
            ? Call.Kind.WRITE
            : switch (execution.name()) {
              case "collect", "collectAsList", "collectResult" -> Call.Kind.COLLECT;
              case "head", "tail", "isEmpty" -> Call.Kind.TAKE;
              case "count" -> Call.Kind.COUNT;
              default -> Call.Kind.OTHER;
            };
    boolean inStream =
        Stream.iterate(execution, Objects::nonNull, inner -> inner.parent)
            .anyMatch(outer -> outer.wasPlanned() && outer.query().is("IncrementalExecution"));
    return new Call(
        kind,
        frames.frames().isEmpty() || frames.called().isEmpty()
            ? (inStream ? "micro-batch" : execution.name())
            : frames.called(),
        frames.location(),
        frames.texts(),
        inStream || execution.isCheckpoint(),
        idleCaches);
  }
}
