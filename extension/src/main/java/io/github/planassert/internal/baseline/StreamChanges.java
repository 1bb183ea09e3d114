package io.github.planassert.internal.baseline;

import io.github.planassert.internal.baseline.Change.Topic;
import io.github.planassert.internal.baseline.Change.Verdict;
import java.util.ArrayList;
import java.util.List;

/** Compares what two streams remember. */
final class StreamChanges {
  private StreamChanges() {}

  static List<Change> between(Step before, Step after) {
    String name = JoinChanges.names(after.tables()) + ": ";
    List<Change> changes = new ArrayList<>();
    List<Fact.Held> earlier = new ArrayList<>(before.get(Fact.STATE));
    List<Fact.Held> added = new ArrayList<>();
    for (Fact.Held held : after.get(Fact.STATE)) {
      if (!earlier.remove(held)) {
        added.add(held);
      }
    }
    for (Fact.Held held : added) {
      boolean turned = earlier.remove(new Fact.Held(held.kind(), !held.bounded()));
      String state =
          turned
              ? (held.bounded() ? " is now bounded" : " is no longer bounded by a watermark")
              : (held.bounded() ? " is new" : " is new, and grows without bound");
      changes.add(
          Change.at(
                  after,
                  turned && held.bounded() ? Verdict.IMPROVEMENT : Verdict.REGRESSION,
                  Topic.STATE,
                  name + describe(held) + state)
              .about(held.kind().name()));
    }
    for (Fact.Held held : earlier) {
      changes.add(
          Change.at(after, Verdict.IMPROVEMENT, Topic.STATE, name + describe(held) + " is gone")
              .gone());
    }
    if (!before.get(Fact.WATERMARKS).equals(after.get(Fact.WATERMARKS))) {
      changes.add(
          Change.at(
              after,
              Verdict.NEUTRAL,
              Topic.QUERY,
              name
                  + "the watermarks "
                  + before.get(Fact.WATERMARKS)
                  + " became "
                  + after.get(Fact.WATERMARKS)));
    }
    return changes;
  }

  private static String describe(Fact.Held held) {
    return "the stream's " + Fact.word(held.kind()) + " state";
  }
}
