package io.github.planassert;

import static java.util.stream.Collectors.toSet;

import io.github.planassert.internal.check.CannotTell;
import io.github.planassert.internal.check.Check;
import io.github.planassert.internal.check.InputChecks;
import io.github.planassert.internal.check.RestsOn;
import io.github.planassert.internal.check.Unmet;
import io.github.planassert.internal.check.Verdict;
import io.github.planassert.internal.diagnosis.BucketDiagnosis;
import io.github.planassert.internal.diagnosis.Doubt;
import io.github.planassert.internal.diagnosis.Explanation;
import io.github.planassert.internal.diagnosis.ScanDiagnosis;
import io.github.planassert.internal.diagnosis.Shapes;
import io.github.planassert.internal.model.Gap;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.Scan;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.assertj.core.annotation.CheckReturnValue;
import org.jspecify.annotations.Nullable;

/**
 * Assertions that must hold for each of the selected scans. A column is named as the table names
 * it, with dots between nested fields; one that the table does not have fails.
 */
public final class ScanAssert extends AbstractPlanAssert<ScanAssert, List<Scan>> {
  private final PlanAssert parent;

  ScanAssert(@Nullable List<Scan> scans, PlanAssert parent) {
    super(scans, ScanAssert.class, parent.collector());
    this.parent = parent;
  }

  /**
   * Verifies that a filter on each column reaches the reader. A not-null check that Spark inferred
   * does not count.
   *
   * <pre>{@code
   * assertThatPlan(orders.filter("amount > 9")).scan("orders").pushesFilterOn("amount"); // passes
   * assertThatPlan(orders.filter("abs(amount) > 9")).scan("orders").pushesFilterOn("amount"); // fails
   * }</pre>
   */
  public ScanAssert pushesFilterOn(String... columns) {
    return filters(
        "pushesFilterOn",
        "push a filter on",
        columns,
        Scan.Filters::readable,
        Scan.Filters::pushedColumns,
        ScanDiagnosis::whyNotPushed);
  }

  /** Verifies that a filter on each column rules out partitions before the query runs. */
  public ScanAssert prunesPartitionsOn(String... columns) {
    return filters(
        "prunesPartitionsOn",
        "prune partitions on",
        columns,
        // Spark prunes the partitions of files itself, whatever their format does with other
        // filters.
        filters -> filters.readable() || !filters.partition().isEmpty(),
        Scan.Filters::prunedColumns,
        ScanDiagnosis::whyNotPruned);
  }

  /**
   * Verifies that a join's other side rules out partitions of the column at run time. Pruning that
   * Spark plans, but that will end as {@code true}, does not count.
   */
  public ScanAssert prunesDynamicallyOn(String column) {
    return each(
        scan -> {
          String expected = "the scan of " + scan.name() + " to prune dynamically on " + column;
          requireKnown(Gap.Kind.PARTITIONS, scan, expected);
          String known = resolve(scan, column);
          need(scan, expected, mayPruneDynamically(scan)).require();
          if (!scan.filters().dynamic().contains(known)) {
            throw unmet(
                scan,
                expected,
                doesSoOn(scan.filters().dynamic()),
                ScanDiagnosis.whyNotPrunedDynamically(parent.plan(), scan, known));
          }
        });
  }

  /** Verifies that no partitions are ruled out at run time. */
  public ScanAssert doesNotPruneDynamically() {
    return each(
        scan -> {
          String expected = "the scan of " + scan.name() + " not to prune dynamically";
          requireKnown(Gap.Kind.PARTITIONS, scan, expected);
          need(scan, expected, mayPruneDynamically(scan)).require();
          if (!scan.filters().dynamic().isEmpty()) {
            throw unmet(
                scan,
                expected,
                "it does so on " + Words.list(scan.filters().dynamic()),
                ScanDiagnosis.whyPrunedDynamically(scan));
          }
        });
  }

  /**
   * Verifies that nothing beyond these columns is read. A struct stands for all its fields.
   * Partition columns cost no reading, and need not be listed.
   *
   * <pre>{@code
   * assertThatPlan(people.select("address.city")).scan("people").readsOnly("address.city"); // passes
   * assertThatPlan(people.select("address")).scan("people").readsOnly("address.city"); // fails
   * }</pre>
   */
  public ScanAssert readsOnly(String... columns) {
    return each(
        scan -> {
          Unmet.requireArguments("readsOnly", columns);
          Set<String> allowed =
              Arrays.stream(columns).map(column -> resolve(scan, column)).collect(toSet());
          List<String> surplus =
              scan.columns().read().stream()
                  .filter(read -> withParents(read).noneMatch(allowed::contains))
                  .toList();
          if (!surplus.isEmpty()) {
            throw unmet(
                scan,
                "the scan of " + scan.name() + " to read only " + Words.list(List.of(columns)),
                "it also reads " + Words.list(surplus),
                ScanDiagnosis.whyRead(parent.plan(), scan, surplus));
          }
          if (scan.columns().read().size()
              >= scan.columns().all().size() - scan.layout().partitionColumns().size()) {
            // The query may ask for every column.
            requireKnown(
                Gap.Kind.COLUMNS,
                scan,
                "the scan of " + scan.name() + " to read only " + Words.list(List.of(columns)));
          }
        });
  }

  /**
   * Verifies that the partitions which the scan keeps hold at most a size such as {@code "50GB"},
   * with all their columns. The table needs a declared size.
   *
   * <pre>{@code
   * // orders is declared at 365GB, in 365 partitions
   * assertThatPlan(orders.filter("day = '2026-01-01'")).scan("orders").readsAtMost("2GB"); // passes
   * assertThatPlan(orders).scan("orders").readsAtMost("2GB"); // fails
   * }</pre>
   */
  public ScanAssert readsAtMost(String size) {
    return check(
        scans ->
            Verdict.of(
                scans.stream()
                    .map(scan -> InputChecks.readsAtMost(parent.plan(), scan, size))
                    .toList()));
  }

  /** Verifies that the table's buckets spare a join or a grouping its shuffle. */
  public ScanAssert usesBuckets() {
    return each(
        scan -> {
          String expected = "the scan of " + scan.name() + " to use buckets";
          requireKnown(Gap.Kind.LAYOUT, scan, expected);
          need(scan, expected, scan.layout().buckets() > 0).require();
          if (!Shapes.usesBuckets(parent.plan(), scan)) {
            throw unmet(
                scan,
                expected,
                "it does not",
                BucketDiagnosis.whyBucketsUnused(parent.plan(), scan));
          }
        });
  }

  /** Returns to the plan. */
  @CheckReturnValue
  public PlanAssert and() {
    return describing(parent);
  }

  private ScanAssert filters(
      String method,
      String action,
      String[] columns,
      Predicate<Scan.Filters> readable,
      Function<Scan.Filters, List<String>> reached,
      BiFunction<Scan, String, Explanation> why) {
    return each(
        scan -> {
          Unmet.requireArguments(method, columns);
          String expected =
              "the scan of " + scan.name() + " to " + action + " " + String.join(", ", columns);
          requireKnown(Gap.Kind.PARTITIONS, scan, expected);
          List<String> missing =
              Arrays.stream(columns)
                  .map(column -> resolve(scan, column))
                  .filter(column -> !reached.apply(scan.filters()).contains(column))
                  .toList();
          if (!readable.test(scan.filters())) {
            throw new CannotTell(
                parent.plan(),
                expected,
                new Doubt(
                    "",
                    List.of(scan),
                    Explanation.of(
                        "the source " + scan.format() + " does not reveal which filters it took",
                        "a check on the rows that it reads")));
          }
          if (!missing.isEmpty()) {
            throw unmet(
                scan,
                expected,
                doesSoOn(reached.apply(scan.filters())),
                Explanation.ofEach(
                    missing,
                    column ->
                        ScanDiagnosis.cacheAbove(parent.plan(), scan, column)
                            .or(why.apply(scan, column))));
          }
        });
  }

  private ScanAssert each(Consumer<Scan> check) {
    return check(
        scans ->
            Check.of(parent.plan(), "to check the scans of " + scans.get(0).name(), RestsOn.NO_SIZE)
                .onSelection()
                .decide(() -> scans.forEach(check)));
  }

  @Override
  List<Check> needsOfCondition(List<Scan> scans) {
    return scans.stream()
        .map(
            scan ->
                need(
                    scan,
                    "the scan of " + scan.name() + " to meet the condition",
                    mayPruneDynamically(scan) || scan.layout().buckets() > 0))
        .toList();
  }

  private Check need(Scan scan, String expected, boolean dependsOnJoins) {
    return Check.of(
            parent.plan(), expected, dependsOnJoins ? RestsOn.choicesAbove(scan) : RestsOn.NO_SIZE)
        .onSelection();
  }

  private void requireKnown(Gap.Kind kind, Scan scan, String expected) {
    Check.of(parent.plan(), expected, RestsOn.knowing(kind, scan)).onSelection().require();
  }

  private static boolean mayPruneDynamically(Scan scan) {
    return !scan.filters().dynamic().isEmpty() || !scan.filters().abandoned().isEmpty();
  }

  /** The column as the table spells it. */
  private String resolve(Scan scan, String column) {
    String name = column.replace("`", "");
    return scan.columns().all().stream()
        .flatMap(ScanAssert::withParents)
        .filter(known -> parent.plan().settings().sameName(known, name))
        .findFirst()
        .orElseThrow(
            () ->
                unmet(
                    scan,
                    scan.name() + " to have a column " + column,
                    "it has none",
                    Explanation.of(
                        "its columns are " + Words.list(scan.columns().all(), 40),
                        "one of those, as the table names it")));
  }

  /** {@code a.b.c}, {@code a.b} and {@code a}. */
  private static Stream<String> withParents(String path) {
    return Stream.iterate(
        path,
        rest -> !rest.isEmpty(),
        rest -> rest.substring(0, Math.max(0, rest.lastIndexOf('.'))));
  }

  private static String doesSoOn(List<String> columns) {
    return columns.isEmpty()
        ? "it does so on no column"
        : "it does so only on " + Words.list(columns);
  }

  private Unmet unmet(Scan scan, String expected, String found, Explanation why) {
    return Unmet.of(parent.plan(), expected, found, List.of(scan), why);
  }
}
