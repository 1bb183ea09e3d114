package io.github.planassert.internal.check;

import io.github.planassert.internal.diagnosis.Doubt;
import io.github.planassert.internal.diagnosis.Gaps;
import io.github.planassert.internal.diagnosis.Shapes;
import io.github.planassert.internal.diagnosis.SizeDoubts;
import io.github.planassert.internal.model.Gap;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import java.util.Optional;

/**
 * The sizes on which a verdict rests. Every check states them, and {@link Check} looks for doubts.
 */
@FunctionalInterface
public interface RestsOn {
  RestsOn NO_SIZE = plan -> Optional.empty();

  /** Those that decide any join's strategy. */
  RestsOn STRATEGIES = SizeDoubts::inAnyStrategy;

  /** Those that decide any join's strategy or build side. */
  RestsOn CHOICES = SizeDoubts::inAnyChoice;

  /** All that decide what Spark does, runtime filters included. */
  RestsOn WORK = SizeDoubts::inAmountOfWork;

  /** How the tables are bucketed and sorted, which decides where Spark shuffles and sorts. */
  RestsOn LAYOUT = plan -> Gaps.in(plan, Gap.Kind.LAYOUT);

  Optional<Doubt> doubtIn(Plan plan);

  static RestsOn knowing(Gap.Kind kind, Scan scan) {
    return plan -> Gaps.in(plan, scan, kind);
  }

  static RestsOn choiceOf(Join join) {
    return plan -> SizeDoubts.inChoiceOf(plan, join);
  }

  /** Those that decide the joins which the scan's rows flow into. */
  static RestsOn choicesAbove(Scan scan) {
    return plan ->
        Shapes.joinsAbove(plan, scan).stream()
            .flatMap(place -> SizeDoubts.inChoiceOf(plan, place.join()).stream())
            .findFirst();
  }

  default RestsOn and(RestsOn more) {
    return plan -> doubtIn(plan).or(() -> more.doubtIn(plan));
  }
}
