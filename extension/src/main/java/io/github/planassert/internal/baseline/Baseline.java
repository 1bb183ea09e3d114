package io.github.planassert.internal.baseline;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The content of a baseline file: one tree for each query. */
public record Baseline(int format, List<Step> queries) {
  /** The format that is written. */
  public static final int FORMAT = 2;

  /** Sorted, since a job's threads run its queries in any order. */
  public Baseline {
    queries = queries.size() == 1 ? queries : Step.sorted(queries);
  }

  /** With each query once, however often it ran. */
  public Baseline distinct() {
    Map<String, Step> byText = new LinkedHashMap<>();
    queries.forEach(query -> byText.putIfAbsent(query.text(), query));
    return new Baseline(format, List.copyOf(byText.values()));
  }

  /** The tables that it reads. */
  public Set<String> tables() {
    return queries.stream().flatMap(query -> query.tables().stream()).collect(toSet());
  }

  public String text() {
    return "planassert baseline "
        + format
        + "\n"
        + queries.stream().map(Step::text).collect(joining());
  }
}
