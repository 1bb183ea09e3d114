package io.github.planassert.internal.baseline;

import io.github.planassert.internal.baseline.Change.Topic;
import io.github.planassert.internal.baseline.Change.Verdict;
import io.github.planassert.internal.baseline.Step.Fact;
import io.github.planassert.internal.diagnosis.Volumes;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Shuffle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** Compares the operators of two plans other than joins and scans. */
final class OperatorChanges {
  private static final Set<String> COMPARED =
      Set.of(
          Step.SHUFFLE,
          Step.BROADCAST,
          Step.SORT,
          Step.WINDOW,
          Step.AGGREGATE,
          Step.COALESCE,
          Step.LIMIT,
          Step.EXPLODE,
          Step.EXPAND);

  /** Spark's default, which stands in where a query states no number. */
  private static final long USUAL_PARTITIONS = 200;

  private static final double LARGE_PARTITION = 1L << 30;
  private static final double TINY_PARTITION = 1L << 20;

  private final List<Change> changes = new ArrayList<>();

  private OperatorChanges() {}

  /** The predicate tells the steps that a change of their join accounts for. */
  static List<Change> between(List<Step> before, List<Step> after, Predicate<Step> explained) {
    OperatorChanges comparison = new OperatorChanges();
    Pairing operators =
        Pairing.among(
            before,
            after,
            step -> COMPARED.contains(step.kind()) && !explained.test(step),
            List.of(
                step -> List.of(step.toString(), step.tables()),
                step -> List.of(step.kind(), step.subject(), step.get(Fact.BY), step.tables()),
                Step::toString,
                step -> List.of(step.kind(), step.tables())));
    operators
        .added()
        .forEach(step -> comparison.add(step, verdictOnNew(step), "new " + lowerFirst(step)));
    operators
        .gone()
        .forEach(
            step ->
                comparison.changes.add(
                    change(
                            step,
                            step.kind().equals(Step.LIMIT)
                                ? Verdict.REGRESSION
                                : step.kind().equals(Step.COALESCE)
                                    ? Verdict.NEUTRAL
                                    : Verdict.IMPROVEMENT,
                            "the " + lowerFirst(step) + " is gone")
                        .gone()));
    boolean sameTables = before.get(0).tables().equals(after.get(0).tables());
    operators.pairs().forEach(pair -> comparison.compare(pair.before(), pair.after(), sameTables));
    comparison.compareCounts(before, after, Fact.RUNS, "udf", "UDF");
    comparison.compareCounts(before, after, Fact.RUNS, "lambda", "typed lambda");
    comparison.compareCounts(before, after, Fact.RUNTIME_FILTER, "bloom", "runtime Bloom filter");
    List<String> hidden = Pairing.without(hiddenIn(after), hiddenIn(before));
    if (!hidden.isEmpty()) {
      comparison.changes.add(
          Change.at(
              after.get(0),
              Verdict.REGRESSION,
              Topic.OPERATOR,
              "new work outside any plan: " + Words.list(hidden)));
    }
    return comparison.changes;
  }

  private static Verdict verdictOnNew(Step step) {
    return step.kind().equals(Step.LIMIT)
        ? Verdict.IMPROVEMENT
        : step.kind().equals(Step.COALESCE)
            ? verdictOnPartitions(USUAL_PARTITIONS, step)
            : Verdict.REGRESSION;
  }

  private void compare(Step before, Step after, boolean sameTables) {
    if (!before.get(Fact.BY).equals(after.get(Fact.BY))
        || !before.subject().equals(after.subject())) {
      add(
          after,
          Verdict.of(costOfManner(before), costOfManner(after)),
          "the " + lowerFirst(before) + " became a " + lowerFirst(after));
    }
    String name = "the " + lowerFirst(after);
    if (!before.get(Fact.PARTITIONS).equals(after.get(Fact.PARTITIONS))) {
      add(
          after,
          verdictOnPartitions(number(before, Fact.PARTITIONS, USUAL_PARTITIONS), after),
          name + " has " + partitions(after) + " partitions instead of " + partitions(before));
    }
    if (!before.get(Fact.COPIES).equals(after.get(Fact.COPIES))) {
      add(
          after,
          Verdict.of(number(before, Fact.COPIES, 0), number(after, Fact.COPIES, 0)),
          name
              + " serves "
              + number(after, Fact.COPIES, 0)
              + " distinct aggregates instead of "
              + number(before, Fact.COPIES, 0));
    }
    if (!before.get(Fact.KEEPS).equals(after.get(Fact.KEEPS))) {
      add(
          after,
          Verdict.of(memoryOf(before), memoryOf(after)),
          name
              + (after.kind().equals(Step.WINDOW)
                  ? (memoryOf(after) < 0 ? " now drops" : " no longer drops")
                      + " all but the top rows before its shuffle"
                  : after.get(Fact.KEEPS).isEmpty()
                      ? " no longer keeps all " + before.get(Fact.KEEPS).get(0)
                      : " now keeps all " + after.get(Fact.KEEPS).get(0) + " of each group"));
    }
    if (!before.get(Fact.LACKS).equals(after.get(Fact.LACKS))) {
      add(
          after,
          Verdict.of(before.get(Fact.LACKS).size(), after.get(Fact.LACKS).size()),
          name
              + (after.get(Fact.LACKS).isEmpty() ? " now aggregates" : " no longer aggregates")
              + " before its shuffle");
    }
    if (sameTables
        && before.tables().size() != after.tables().size()
        && Set.of(Step.LIMIT, Step.AGGREGATE, Step.EXPLODE).contains(after.kind())) {
      boolean later = after.tables().size() > before.tables().size();
      add(
          after,
          later == after.kind().equals(Step.EXPLODE) ? Verdict.IMPROVEMENT : Verdict.REGRESSION,
          name + " now runs " + (later ? "after" : "before") + " a join or union");
    }
  }

  private void compareCounts(
      List<Step> before, List<Step> after, Fact fact, String value, String noun) {
    ToLongFunction<List<Step>> count =
        steps ->
            steps.stream().flatMap(step -> step.get(fact).stream()).filter(value::equals).count();
    long more = count.applyAsLong(after) - count.applyAsLong(before);
    if (more != 0) {
      Step place =
          (more > 0 ? after : before)
              .stream().filter(step -> step.get(fact).contains(value)).findFirst().orElseThrow();
      boolean saves = fact == Fact.RUNTIME_FILTER;
      Change change =
          Change.at(
              place,
              Verdict.of(0, saves ? -more : more),
              saves ? Topic.RUNTIME_FILTER : Topic.OPERATOR,
              JoinChanges.names(place.tables())
                  + ": "
                  + Words.count(Math.abs(more), (more > 0 ? "more " : "fewer ") + noun));
      changes.add(more > 0 ? change : change.gone());
    }
  }

  /** Fewer partitions are worse once each is large, and more of them once each is tiny. */
  private static Verdict verdictOnPartitions(long before, Step after) {
    long now = number(after, Fact.PARTITIONS, USUAL_PARTITIONS);
    double each = after.live().map(live -> Volumes.into(live.node())).orElse(0.0) / (double) now;
    boolean worse =
        after.get(Fact.PARTITIONS).isEmpty()
            ? now < before && each > LARGE_PARTITION
            : now < before
                ? each == 0 || each > LARGE_PARTITION
                : each > 0 && each < TINY_PARTITION;
    return worse ? Verdict.REGRESSION : Verdict.NEUTRAL;
  }

  /** A range shuffle runs its input once more to sample it. */
  private static int costOfManner(Step shuffle) {
    return shuffle.subject().equals(Shuffle.Partitioning.RANGE.name()) ? 1 : 0;
  }

  private static int memoryOf(Step step) {
    return step.get(Fact.KEEPS).stream()
        .mapToInt(kept -> List.of("top", "", "values", "rows").indexOf(kept) - 1)
        .sum();
  }

  private static long number(Step step, Fact fact, long otherwise) {
    return step.get(fact).stream()
        .filter(text -> text.matches("\\d{1,10}"))
        .mapToLong(Long::parseLong)
        .findFirst()
        .orElse(otherwise);
  }

  private static String partitions(Step step) {
    return step.get(Fact.PARTITIONS).stream().findFirst().orElse("the default");
  }

  private static List<String> hiddenIn(List<Step> steps) {
    return steps.stream()
        .filter(step -> step.kind().equals(Step.HIDDEN))
        .flatMap(step -> step.get(Fact.OF).stream())
        .toList();
  }

  private void add(Step step, Verdict verdict, String text) {
    changes.add(change(step, verdict, text));
  }

  private static Change change(Step step, Verdict verdict, String text) {
    return Change.at(
            step,
            verdict,
            step.kind().equals(Step.SHUFFLE) ? Topic.SHUFFLE : Topic.OPERATOR,
            JoinChanges.names(step.tables()) + ": " + text)
        .about(step.kind());
  }

  private static String lowerFirst(Step step) {
    return step.kind().toLowerCase(Locale.ROOT) + step.caption().substring(step.kind().length());
  }
}
