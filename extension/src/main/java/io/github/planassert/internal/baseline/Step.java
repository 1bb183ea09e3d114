package io.github.planassert.internal.baseline;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.text.Words;
import io.github.planassert.plan.JoinStrategy;
import io.github.planassert.plan.Node;
import io.github.planassert.plan.Plan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One line of a baseline, and the lines below it. */
public final class Step {
  static final String QUERY = "Query";
  static final String SCAN = "Scan";
  static final String CACHE = "Cache";
  static final String WRITE = "Write";
  static final String SHUFFLE = "Shuffle";
  static final String BROADCAST = "Broadcast";
  static final String SUBQUERY = "Subquery";
  static final String REUSED = "Reused";
  static final String SORT = "Sort";
  static final String AGGREGATE = "Aggregate";
  static final String WINDOW = "Window";
  static final String COALESCE = "Coalesce";
  static final String LIMIT = "Limit";
  static final String EXPLODE = "Explode";
  static final String EXPAND = "Expand";
  static final String HIDDEN = "Hidden";

  private static final Pattern SPECIAL =
      Pattern.compile("[%,\\[\\]\\p{Cntrl}]|[\\p{javaWhitespace}&&[^ ]]|^ | \\z");

  /** The kinds of join, by the strategy that each stands for. */
  static final Map<String, JoinStrategy> JOINS =
      Map.of(
          "BroadcastHashJoin",
          JoinStrategy.BROADCAST_HASH,
          "SortMergeJoin",
          JoinStrategy.SORT_MERGE,
          "ShuffledHashJoin",
          JoinStrategy.SHUFFLED_HASH,
          "BroadcastNestedLoopJoin",
          JoinStrategy.BROADCAST_NESTED_LOOP,
          "CartesianProduct",
          JoinStrategy.CARTESIAN_PRODUCT,
          "OtherJoin",
          JoinStrategy.OTHER);

  /** The lists that a line can carry, in the order in which they are written. */
  public enum Fact {
    BUILDS,
    BECAUSE,
    ON,
    AND,
    BY,
    OF,
    PARTITIONS,
    COPIES,
    KEEPS,
    LACKS,
    READS,
    PUSHES,
    PRUNES,
    PRUNES_DYNAMICALLY,
    BUCKETS,
    RUNTIME_FILTER,
    RUNS,
    HAZARDS;

    String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** The node of a live plan that a step was made from. */
  public record Live(Plan plan, Node node) {}

  private final String kind;
  private final String subject;
  private final Map<Fact, List<String>> facts = new EnumMap<>(Fact.class);
  private final List<Step> children = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();
  private final @Nullable Live live;
  private @Nullable SortedSet<String> tables;

  Step(String kind, String subject, @Nullable Live live) {
    this.kind = kind;
    this.subject = subject;
    this.live = live;
  }

  Step with(Fact fact, Collection<String> values) {
    if (!values.isEmpty()) {
      facts.put(fact, List.copyOf(values));
    }
    return this;
  }

  /** Adds to a list, which stays sorted. */
  Step also(Fact fact, Collection<String> values) {
    return with(fact, Stream.concat(get(fact).stream(), values.stream()).sorted().toList());
  }

  Step withHazards(List<Finding> found) {
    findings.addAll(found);
    return found.isEmpty()
        ? this
        : with(
            Fact.HAZARDS,
            findings.stream().map(finding -> finding.hazard().name()).distinct().sorted().toList());
  }

  /** The hazards behind {@link Fact#HAZARDS}; none for a step that was read from a file. */
  public List<Finding> findings() {
    return Collections.unmodifiableList(findings);
  }

  void replaceChildren(Function<Step, Optional<Step>> replacement) {
    List<Step> kept = new ArrayList<>();
    children.forEach(child -> replacement.apply(child).ifPresent(kept::add));
    children.clear();
    children.addAll(kept);
  }

  static List<Step> sorted(List<Step> steps) {
    return steps.stream()
        .map(step -> Map.entry(step.text(), step))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  static String kindOf(JoinStrategy strategy) {
    return JOINS.entrySet().stream()
        .filter(entry -> entry.getValue() == strategy)
        .findFirst()
        .orElseThrow()
        .getKey();
  }

  /** Its lines in a file. */
  String text() {
    StringBuilder text = new StringBuilder();
    print(0, text);
    return text.toString();
  }

  private void print(int depth, StringBuilder text) {
    text.append("  ".repeat(depth))
        .append(line(name -> Escapes.encode(name, SPECIAL)))
        .append('\n');
    children.forEach(child -> child.print(depth + 1, text));
  }

  Step add(List<Step> below) {
    children.addAll(below);
    return this;
  }

  String kind() {
    return kind;
  }

  /** A table, a join type or a kind of partitioning; empty if the kind needs none. */
  String subject() {
    return subject;
  }

  List<String> get(Fact fact) {
    return facts.getOrDefault(fact, List.of());
  }

  public List<Step> children() {
    return Collections.unmodifiableList(children);
  }

  /** Empty for a step that was read from a file. */
  public Optional<Live> live() {
    return Optional.ofNullable(live);
  }

  /** Whether a picture says as much without it. */
  public boolean isMinor() {
    return kind.equals(QUERY) || kind.equals(SORT);
  }

  boolean isJoin() {
    return JOINS.containsKey(kind);
  }

  /** The tables whose rows flow into this step. */
  SortedSet<String> tables() {
    if (tables == null) {
      SortedSet<String> found =
          new TreeSet<>(
              kind.equals(SCAN)
                  ? List.of(subject)
                  : kind.equals(CACHE)
                      ? List.of(subject.split("\\+", -1))
                      : kind.equals(REUSED) ? get(Fact.OF) : List.of());
      children.stream()
          .filter(child -> !child.kind.equals(SUBQUERY))
          .forEach(child -> found.addAll(child.tables()));
      tables = found;
    }
    return tables;
  }

  /** This step and all below it, parents first. */
  public List<Step> flatten() {
    List<Step> all = new ArrayList<>();
    collect(all);
    return all;
  }

  private void collect(List<Step> all) {
    all.add(this);
    children.forEach(child -> child.collect(all));
  }

  /** The step as text, with every name passed through the function. */
  private String line(UnaryOperator<String> name) {
    StringBuilder line =
        new StringBuilder(kind)
            .append(subject.isEmpty() ? "" : " " + name.apply(subject).replace("%2C", ","));
    facts.forEach(
        (fact, values) ->
            line.append(' ')
                .append(fact.label())
                .append(values.stream().map(name).collect(joining(", ", " [", "]"))));
    return line.toString();
  }

  /** A few words for a picture. */
  public String caption() {
    List<String> keys = kind.equals(REUSED) ? get(Fact.OF) : get(Fact.BY);
    return (kind + " " + subject).strip()
        + (keys.isEmpty() ? "" : (kind.equals(REUSED) ? " of " : " by ") + Words.list(keys, 2));
  }

  @Override
  public String toString() {
    return line(UnaryOperator.identity());
  }
}
