package io.github.planassert.internal.baseline;

import io.github.planassert.internal.baseline.Change.Topic;
import io.github.planassert.internal.baseline.Change.Verdict;
import io.github.planassert.internal.diagnosis.Volumes;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Operator;
import io.github.planassert.plan.Shuffle;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** Compares the operators of two plans other than joins and scans. */
final class OperatorChanges {
  private static final Set<Kind> COMPARED =
      Set.of(
          Kind.SHUFFLE,
          Kind.BROADCAST,
          Kind.SORT,
          Kind.WINDOW,
          Kind.AGGREGATE,
          Kind.COALESCE,
          Kind.LIMIT,
          Kind.EXPLODE,
          Kind.EXPAND);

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
                step ->
                    List.of(step.kind(), step.get(Fact.MANNER), step.get(Fact.BY), step.tables()),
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
                            step.is(Kind.LIMIT)
                                ? Verdict.REGRESSION
                                : step.is(Kind.COALESCE) ? Verdict.NEUTRAL : Verdict.IMPROVEMENT,
                            "the " + lowerFirst(step) + " is gone")
                        .gone()));
    boolean sameTables = before.get(0).tables().equals(after.get(0).tables());
    operators.pairs().forEach(pair -> comparison.compare(pair.before(), pair.after(), sameTables));
    comparison.compareCounts(before, after, Fact.RUNS, Operator.Trait.UDF, "UDF");
    comparison.compareCounts(before, after, Fact.RUNS, Operator.Trait.LAMBDA, "typed lambda");
    comparison.compareCounts(
        before, after, Fact.RUNTIME_FILTER, Fact.RuntimeFilter.BLOOM, "runtime Bloom filter");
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
    return step.is(Kind.LIMIT)
        ? Verdict.IMPROVEMENT
        : step.is(Kind.COALESCE)
            ? verdictOnPartitions(step.with(Fact.PARTITIONS, List.of()), step)
            : Verdict.REGRESSION;
  }

  private void compare(Step before, Step after, boolean sameTables) {
    if (!before.get(Fact.BY).equals(after.get(Fact.BY))
        || !before.get(Fact.MANNER).equals(after.get(Fact.MANNER))) {
      add(
          after,
          Verdict.of(costOfManner(before), costOfManner(after)),
          "the "
              + lowerFirst(before)
              + (after.is(Kind.AGGREGATE) ? " became an " : " became a ")
              + lowerFirst(after));
    }
    String name = "the " + lowerFirst(after);
    if (!before.get(Fact.PARTITIONS).equals(after.get(Fact.PARTITIONS))) {
      add(after, verdictOnPartitions(before, after), name + partitionsOf(before, after));
    }
    if (!before.get(Fact.COPIES).equals(after.get(Fact.COPIES))) {
      add(
          after,
          Verdict.of(before.one(Fact.COPIES).orElse(0L), after.one(Fact.COPIES).orElse(0L)),
          name
              + " serves "
              + after.one(Fact.COPIES).orElse(0L)
              + " distinct aggregates instead of "
              + before.one(Fact.COPIES).orElse(0L));
    }
    if (!before.get(Fact.KEEPS).equals(after.get(Fact.KEEPS))) {
      add(
          after,
          Verdict.of(memoryOf(before), memoryOf(after)),
          name
              + (after.is(Kind.WINDOW)
                  ? (memoryOf(after) < 0 ? " now drops" : " no longer drops")
                      + " all but the top rows before its shuffle"
                  : after.get(Fact.KEEPS).isEmpty()
                      ? " no longer keeps all " + Fact.word(before.get(Fact.KEEPS).get(0))
                      : " now keeps all "
                          + Fact.word(after.get(Fact.KEEPS).get(0))
                          + " of each group"));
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
        && Set.of(Kind.LIMIT, Kind.AGGREGATE, Kind.EXPLODE).contains(after.kind())) {
      boolean later = after.tables().size() > before.tables().size();
      add(
          after,
          later == after.is(Kind.EXPLODE) ? Verdict.IMPROVEMENT : Verdict.REGRESSION,
          name + " now runs " + (later ? "after" : "before") + " a join or union");
    }
  }

  private <T> void compareCounts(
      List<Step> before, List<Step> after, Fact<T> fact, T value, String noun) {
    ToLongFunction<List<Step>> count =
        steps ->
            steps.stream().flatMap(step -> step.get(fact).stream()).filter(value::equals).count();
    long more = count.applyAsLong(after) - count.applyAsLong(before);
    if (more != 0) {
      Step place =
          (more > 0 ? after : before)
              .stream().filter(step -> step.get(fact).contains(value)).findFirst().orElseThrow();
      boolean saves = value == Fact.RuntimeFilter.BLOOM;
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
  static Verdict verdictOnPartitions(Step earlier, Step after) {
    long before = earlier.one(Fact.PARTITIONS).orElse(USUAL_PARTITIONS);
    long now = after.one(Fact.PARTITIONS).orElse(USUAL_PARTITIONS);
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
    return shuffle.get(Fact.MANNER).contains(Shuffle.Partitioning.RANGE) ? 1 : 0;
  }

  private static int memoryOf(Step step) {
    return step.one(Fact.KEEPS)
        .map(
            kept ->
                switch (kept) {
                  case TOP -> -1;
                  case VALUES -> 1;
                  case ROWS -> 2;
                })
        .orElse(0);
  }

  static String partitionsOf(Step before, Step after) {
    return " has "
        + after
            .one(Fact.PARTITIONS)
            .map(count -> Words.count(count, "partition"))
            .orElse("the default partitions")
        + " instead of "
        + before.one(Fact.PARTITIONS).map(String::valueOf).orElse("the default");
  }

  private static List<String> hiddenIn(List<Step> steps) {
    return steps.stream()
        .filter(step -> step.is(Kind.HIDDEN))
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
            step.is(Kind.SHUFFLE) ? Topic.SHUFFLE : Topic.OPERATOR,
            JoinChanges.names(step.tables()) + ": " + text)
        .about(step.kind().keyword);
  }

  private static String lowerFirst(Step step) {
    return Fact.word(step.kind()) + step.caption().substring(step.kind().keyword.length());
  }
}
