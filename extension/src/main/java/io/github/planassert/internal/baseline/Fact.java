package io.github.planassert.internal.baseline;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;

import io.github.planassert.plan.Call;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Join;
import io.github.planassert.plan.JoinType;
import io.github.planassert.plan.Operator;
import io.github.planassert.plan.Query;
import io.github.planassert.plan.Shuffle;
import io.github.planassert.plan.Side;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that a line of a baseline can say: a list of values of one type, and their spelling in
 * a file.
 */
final class Fact<T> {
  /** The columns that a join compares. A comma in a file of format 1 can cut off the right one. */
  record KeyPair(String left, String right) {
    @Override
    public String toString() {
      return right.isEmpty() ? left : left + " = " + right;
    }
  }

  /** A partition filter. Format 1 does not have its reach. */
  record Pruned(String column, @Nullable Reach reach) {}

  record Held(Query.State.Kind kind, boolean bounded) {}

  /** What an operator holds in memory, least first. */
  enum Kept {
    TOP,
    VALUES,
    ROWS
  }

  /** A saving that an operator goes without. */
  enum Lack {
    PARTIAL
  }

  enum RuntimeFilter {
    BLOOM
  }

  /** In {@link #READS} and in keys, whatever columns the table has. */
  static final String ALL_COLUMNS = "*";

  static final Fact<String> NAME = texts("name");
  static final Fact<Call.Kind> ACTION = words("action", Call.Kind.values());
  static final Fact<JoinType> JOIN_TYPE =
      among("join type", List.of(JoinType.values()), JoinType::name);
  static final Fact<Shuffle.Partitioning> MANNER =
      among("partitioning", List.of(Shuffle.Partitioning.values()), Shuffle.Partitioning::name);
  static final Fact<Kind> REUSES = among("operator", List.of(Kind.values()), kind -> kind.keyword);
  static final Fact<Side> BUILDS = words("builds", Side.values());
  static final Fact<Join.Decider> BECAUSE = words("because", Join.Decider.values());
  static final Fact<KeyPair> ON = new Fact<>("on", KeyPair::toString, Fact::keyPairIn);
  static final Fact<String> AND = texts("and");
  static final Fact<String> BY = texts("by");
  static final Fact<String> OF = texts("of");
  static final Fact<Long> PARTITIONS = numbers("partitions");
  static final Fact<Long> COPIES = numbers("copies");
  static final Fact<Kept> KEEPS = words("keeps", Kept.values());
  static final Fact<Lack> LACKS = words("lacks", Lack.values());
  static final Fact<String> READS = texts("reads");
  static final Fact<String> WITHOUT = texts("without");
  static final Fact<String> PUSHES = texts("pushes");
  static final Fact<Pruned> PRUNES =
      new Fact<>("prunes", pruned -> pruned.column() + ending(pruned.reach()), Fact::prunedIn);
  static final Fact<String> PRUNES_DYNAMICALLY = texts("prunes-dynamically");
  static final Fact<String> BUCKETS = texts("buckets");
  static final Fact<RuntimeFilter> RUNTIME_FILTER = words("runtime-filter", RuntimeFilter.values());
  static final Fact<Operator.Trait> RUNS = words("runs", Operator.Trait.values());
  static final Fact<String> WATERMARKS = texts("watermarks");
  static final Fact<Held> STATE =
      among(
          "state",
          Arrays.stream(Query.State.Kind.values())
              .flatMap(kind -> Stream.of(new Held(kind, true), new Held(kind, false)))
              .toList(),
          held -> word(held.kind()) + (held.bounded() ? ": bounded" : ": unbounded"));
  static final Fact<Hazard> HAZARDS = among("hazards", List.of(Hazard.values()), Hazard::name);
  static final Fact<String> ONLY = texts("only");

  /** Those that are written as a labelled list, in their order on a line. */
  static final List<Fact<?>> LISTS =
      List.of(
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
          WITHOUT,
          PUSHES,
          PRUNES,
          PRUNES_DYNAMICALLY,
          BUCKETS,
          RUNTIME_FILTER,
          RUNS,
          WATERMARKS,
          STATE,
          HAZARDS,
          ONLY);

  final String label;
  private final Function<T, String> printer;
  private final Function<String, Optional<T>> parser;

  private Fact(String label, Function<T, String> printer, Function<String, Optional<T>> parser) {
    this.label = label;
    this.printer = printer;
    this.parser = parser;
  }

  String print(T value) {
    return printer.apply(value);
  }

  /** Empty for a text that is none of its values. */
  Optional<T> parse(String text) {
    return parser.apply(text);
  }

  /** In the order of their spelling. */
  List<T> sorted(Stream<T> values) {
    return values.sorted(comparing(printer)).toList();
  }

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static Fact<String> texts(String label) {
    return new Fact<>(label, text -> text, Optional::of);
  }

  private static Fact<Long> numbers(String label) {
    return new Fact<>(
        label,
        String::valueOf,
        text -> Optional.of(text).filter(digits -> digits.matches("\\d{1,18}")).map(Long::valueOf));
  }

  private static <E extends Enum<E>> Fact<E> words(String label, E[] values) {
    return among(label, List.of(values), Fact::word);
  }

  private static <V> Fact<V> among(String label, List<V> values, Function<V, String> printer) {
    Map<String, V> bySpelling = values.stream().collect(toMap(printer, value -> value));
    return new Fact<>(label, printer, text -> Optional.ofNullable(bySpelling.get(text)));
  }

  private static Optional<KeyPair> keyPairIn(String text) {
    String[] sides = text.split(" = ", 2);
    return Optional.of(new KeyPair(sides[0], sides.length < 2 ? "" : sides[1]));
  }

  private static Optional<Pruned> prunedIn(String text) {
    Reach reach =
        Arrays.stream(Reach.values())
            .filter(known -> text.endsWith(ending(known)))
            .findFirst()
            .orElse(null);
    return Optional.of(
        new Pruned(text.substring(0, text.length() - ending(reach).length()), reach));
  }

  private static String ending(@Nullable Reach reach) {
    return reach == null ? "" : ": " + word(reach);
  }
}
