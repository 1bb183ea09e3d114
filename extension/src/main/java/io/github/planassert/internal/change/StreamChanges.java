package io.github.planassert.internal.change;

import io.github.planassert.internal.baseline.Fact;
import io.github.planassert.internal.baseline.Step;
import io.github.planassert.internal.change.Change.Nature;
import io.github.planassert.internal.change.Change.Topic;
import java.util.ArrayList;
import java.util.List;

/** Compares what two streams remember. */
final class StreamChanges {
  private StreamChanges() {}

  static List<Change> between(Step before, Step after) {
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
          Change.of(Topic.STATE, describe(held) + state, before, after)
              .about(held.kind().name())
              .as(!held.bounded() ? Nature.DANGER : turned ? Nature.FIX : Nature.PLAIN));
    }
    for (Fact.Held held : earlier) {
      changes.add(
          Change.of(Topic.STATE, describe(held) + " is gone", before, null)
              .as(held.bounded() ? Nature.PLAIN : Nature.FIX));
    }
    if (!before.get(Fact.WATERMARKS).equals(after.get(Fact.WATERMARKS))) {
      changes.add(
          Change.of(
              Topic.OTHER,
              "the watermarks "
                  + before.get(Fact.WATERMARKS)
                  + " became "
                  + after.get(Fact.WATERMARKS),
              before,
              null));
    }
    return changes;
  }

  private static String describe(Fact.Held held) {
    return "the stream's " + Fact.word(held.kind()) + " state";
  }
}
