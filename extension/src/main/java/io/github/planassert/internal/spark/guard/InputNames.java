package io.github.planassert.internal.spark.guard;

import static java.util.Comparator.comparing;

import io.github.planassert.internal.spark.places.CallSites;
import io.github.planassert.internal.spark.places.Places;
import io.github.planassert.internal.spark.places.UserFrames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.xbean.asm9.Type;

/**
 * Names the inputs that have no name after the method that the test called, such as {@code
 * Revenue.byStore#1}.
 */
final class InputNames {
  private record Call(String method, List<StackTraceElement> from) {}

  private record Known(Call call, Object key) {}

  /**
   * Where the code has an input from.
   *
   * @param position among the Datasets of the method that the test called, from 1; otherwise 0
   * @param fetchedAt for any other input, the way from that method to where it is fetched
   */
  private record Source(int position, List<Integer> fetchedAt) {
    static final Source UNKNOWN = new Source(0, List.of(Integer.MAX_VALUE));

    int[] order() {
      return fetchedAt.stream().mapToInt(Integer::intValue).toArray();
    }
  }

  private final CodeUnderTest code;
  private final Map<Known, Set<Integer>> numbers = new HashMap<>();
  private final Map<Call, Set<Integer>> used = new HashMap<>();

  InputNames(CodeUnderTest code) {
    this.code = code;
  }

  /**
   * The names for the inputs of one query. An argument has its place among the method's Datasets.
   * Any other follows in the order in which the code fetches it, or else in that of making.
   */
  IdentityHashMap<Boundary, String> of(List<Boundary> inputs) {
    IdentityHashMap<Boundary, Source> sources = new IdentityHashMap<>();
    inputs.forEach(input -> sources.put(input, sourceOf(input)));
    IdentityHashMap<Boundary, String> names = new IdentityHashMap<>();
    Map<String, Object> taken = new HashMap<>();
    List<Boundary> argumentsFirst =
        inputs.stream()
            .sorted(
                comparing(
                        (Boundary input) -> sources.getOrDefault(input, Source.UNKNOWN).order(),
                        Arrays::compare)
                    .thenComparing(Boundary::order))
            .toList();
    for (Boundary input : argumentsFirst) {
      CodeUnderTest.Entry entry = code.entryOf(callOf(input));
      Call call = new Call(entry.inside().isEmpty() ? "input" : entry.name(), entry.outside());
      IntPredicate isFree =
          number ->
              number > 0
                  && taken
                      .getOrDefault(call.method() + "#" + number, input.identity())
                      .equals(input.identity());
      // The rounds of a loop hand their inputs to the same line.
      Known byIdentity = new Known(call, input.identity());
      Known byLine =
          new Known(call, new Boundary.Use(callOf(input), input.uses().get(0).operand()));
      Set<Integer> inCall = used.computeIfAbsent(call, unused -> new HashSet<>());
      List<Set<Integer>> earlier =
          Stream.of(byIdentity, byLine)
              .map(key -> numbers.computeIfAbsent(key, unused -> new LinkedHashSet<>()))
              .toList();
      IntStream known =
          IntStream.concat(
              IntStream.of(sources.getOrDefault(input, Source.UNKNOWN).position()),
              earlier.stream().flatMap(Set::stream).mapToInt(Integer::intValue));
      int firstNew = mayBeArgument(input) ? 1 : datasetsOf(entry).size() + 1;
      int number =
          known
              .filter(isFree)
              .findFirst()
              .orElseGet(
                  () ->
                      IntStream.iterate(firstNew, next -> next + 1)
                          .filter(next -> !inCall.contains(next) && isFree.test(next))
                          .findFirst()
                          .orElseThrow());
      earlier.forEach(given -> given.add(number));
      inCall.add(number);
      taken.put(call.method() + "#" + number, input.identity());
      names.put(input, call.method() + "#" + number);
    }
    return names;
  }

  /** The code's call that made it, or else the first that took it. */
  UserFrames callOf(Boundary input) {
    return Stream.concat(
            Places.of(input.node()).map(Places.Made::call).stream(),
            input.uses().stream().map(Boundary.Use::call))
        .filter(code::made)
        .findFirst()
        .orElse(UserFrames.NONE);
  }

  private boolean mayBeArgument(Boundary input) {
    return Places.of(input.node()).filter(made -> code.isIn(made.call())).isEmpty();
  }

  private Source sourceOf(Boundary input) {
    CodeUnderTest.Entry first = code.entryOf(callOf(input));
    return !mayBeArgument(input)
        ? Source.UNKNOWN
        : input.uses().stream()
            .filter(
                use ->
                    use.operand() >= 0
                        && code.entryOf(use.call()).outside().equals(first.outside()))
            .map(this::sourceOf)
            .filter(source -> !source.equals(Source.UNKNOWN))
            .min(comparing(source -> source.position() == 0))
            .orElse(Source.UNKNOWN);
  }

  private Source sourceOf(Boundary.Use use) {
    CodeUnderTest.Entry entry = code.entryOf(use.call());
    String callee = use.call().called();
    int parameter = -1;
    for (int depth = 0; depth < entry.inside().size(); depth++) {
      StackTraceElement frame = entry.inside().get(depth);
      CallSites.Body body = CallSites.bodyOf(frame, code.loader()).orElse(null);
      if (body == null) {
        return Source.UNKNOWN;
      }
      int passed = parameter;
      List<Integer> sources =
          body.at(frame, callee).stream()
              .map(
                  site ->
                      passed < 0
                          ? operandOf(site, use.operand())
                          : passed < site.arguments().size() ? site.arguments().get(passed) : -1)
              .distinct()
              .toList();
      parameter = sources.size() == 1 ? sources.get(0) : -1;
      if (parameter < 0) {
        return Source.UNKNOWN;
      }
      if (parameter >= body.parameters().size()) {
        // Below any line number, so that moving lines changes no order.
        List<Integer> way = new ArrayList<>(List.of(Integer.MIN_VALUE + parameter));
        entry.inside().stream()
            .skip(depth + 1L)
            .forEach(caller -> way.add(0, caller.getLineNumber()));
        return new Source(0, way);
      }
      callee = frame.getMethodName();
    }
    int position = datasetsOf(entry).indexOf(parameter) + 1;
    return position == 0 ? Source.UNKNOWN : new Source(position, List.of());
  }

  private static int operandOf(CallSites.Site site, int operand) {
    boolean isArgument = operand == 1 || site.name().equals("broadcast");
    return !isArgument
        ? site.receiver()
        : site.arguments().isEmpty() ? -1 : site.arguments().get(0);
  }

  /** The positions of the parameters that are Datasets. */
  private List<Integer> datasetsOf(CodeUnderTest.Entry entry) {
    List<Type> types =
        entry.inside().isEmpty()
            ? List.of()
            : CallSites.bodyOf(entry.inside().get(entry.inside().size() - 1), code.loader())
                .map(CallSites.Body::parameters)
                .orElse(List.of());
    return IntStream.range(0, types.size())
        .filter(i -> types.get(i).getClassName().endsWith(".Dataset"))
        .boxed()
        .toList();
  }
}
