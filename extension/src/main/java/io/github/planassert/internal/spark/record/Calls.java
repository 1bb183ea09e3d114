package io.github.planassert.internal.spark.record;

import io.github.planassert.internal.spark.places.UserFrames;
import io.github.planassert.plan.Call;

/** Describes the call that started an action. */
final class Calls {
  private Calls() {}

  static Call of(Execution execution, UserFrames caller, boolean writes) {
    boolean inStream = execution.batch().isPresent();
    boolean nameless = caller.frames().isEmpty() || caller.called().isEmpty();
    String method = nameless ? (inStream ? "micro-batch" : execution.name()) : caller.called();
    return of(
        caller,
        writes ? Call.Kind.WRITE : kindOf(execution.name()),
        method,
        inStream || execution.isCheckpoint());
  }

  static Call of(UserFrames caller, Call.Kind kind, String method, boolean repeatsByNature) {
    return new Call(kind, method, caller.location(), caller.texts(), repeatsByNature);
  }

  static Call.Kind kindOf(String action) {
    return switch (action) {
      case "collect", "collectAsList", "collectResult", "collectAsMap" -> Call.Kind.COLLECT;
      case "head", "tail", "isEmpty", "take", "first" -> Call.Kind.TAKE;
      case "count" -> Call.Kind.COUNT;
      default -> Call.Kind.OTHER;
    };
  }
}
