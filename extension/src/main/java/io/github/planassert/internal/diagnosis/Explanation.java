package io.github.planassert.internal.diagnosis;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reasons and remedies, each a sentence without its full stop. */
public record Explanation(List<String> why, List<String> tries) {
  /** Nothing to say. */
  public static final Explanation NONE = new Explanation(List.of(), List.of());

  /** For a cause that the plan does not reveal. */
  public static final Explanation UNKNOWN =
      of(
          "the cause is not known: nothing in the plan explains it",
          "df.explain(\"cost\") for Spark's own account of the query");

  public static Explanation of(String why, String remedy) {
    return new Explanation(List.of(why), List.of(remedy));
  }

  public static Explanation because(String why) {
    return new Explanation(List.of(why), List.of());
  }

  public static Explanation remedy(String remedy) {
    return new Explanation(List.of(), List.of(remedy));
  }

  /** The explanations of the first few items: a message has no room for more. */
  public static <T> Explanation ofEach(List<T> items, Function<T, Explanation> explain) {
    return items.stream().limit(12).map(explain).reduce(NONE, Explanation::and);
  }

  public Explanation and(Explanation other) {
    return new Explanation(
        Stream.concat(why.stream(), other.why.stream()).distinct().toList(),
        Stream.concat(tries.stream(), other.tries.stream()).distinct().toList());
  }

  public Explanation or(Explanation fallback) {
    return why.isEmpty() ? fallback : this;
  }

  public Explanation withoutTries() {
    return new Explanation(why, List.of());
  }
}
