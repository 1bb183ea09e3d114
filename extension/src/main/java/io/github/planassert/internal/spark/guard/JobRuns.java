package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.places.CallSites;
import io.github.planassert.internal.spark.places.UserFrames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells one run of the code from the next. Work that two runs repeat is the test's doing. */
final class JobRuns {
  private record Line(List<StackTraceElement> frames, String called) {}

  private final CodeUnderTest code;
  private final Map<Line, Integer> counts = new HashMap<>();
  private List<StackTraceElement> from = List.of();
  private @Nullable Object current;

  JobRuns(CodeUnderTest code) {
    this.code = code;
  }

  /** The test has had its turn, so what the code does next is another run. */
  void end() {
    current = null;
  }

  /** The run that an action of the code's belongs to. */
  Object of(UserFrames call) {
    CodeUnderTest.Entry entry = code.entryOf(call);
    // The test's outermost frames, since it may be called back on the way. A thread of the code's
    // has none.
    List<StackTraceElement> frames = call.frames();
    int outermost =
        IntStream.range(0, frames.size())
            .filter(i -> code.ownerOf(frames.get(i)) == CodeUnderTest.Owner.CODE)
            .max()
            .orElse(0);
    List<StackTraceElement> caller = frames.subList(outermost + 1, frames.size());
    Line line = new Line(entry.inside(), call.called());
    int earlier = counts.getOrDefault(line, 0);
    if (current == null
        || (!caller.isEmpty()
            && (!caller.equals(from) || (earlier > 0 && earlier >= mostCallsAt(line))))) {
      current = new Object();
      from = caller;
      counts.clear();
    }
    counts.merge(line, 1, Integer::sum);
    return current;
  }

  /** How often one run can get there. If it gets there more often, the loop is the test's. */
  private double mostCallsAt(Line line) {
    double most = 1;
    String callee = line.called();
    for (StackTraceElement frame : line.frames()) {
      String name = callee;
      List<CallSites.Site> sites =
          CallSites.bodyOf(frame, code.loader())
              .map(body -> body.at(frame, name))
              .orElse(List.of());
      most *=
          sites.isEmpty() || sites.stream().anyMatch(CallSites.Site::inLoop)
              ? Double.POSITIVE_INFINITY
              : sites.size();
      callee = frame.getMethodName();
    }
    return most;
  }
}
