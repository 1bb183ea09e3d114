package io.github.planassert.internal.baseline;

import io.github.planassert.plan.Input;
import io.github.planassert.plan.Plan;
import io.github.planassert.plan.Scan;
import io.github.planassert.plan.Source;
import io.github.planassert.plan.Table;
import io.github.planassert.plan.Write;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Names tables so that neither a temporary folder nor today's date shows. */
final class StableNames {
  private static final Pattern VOLATILE =
      Pattern.compile(
          "\\p{XDigit}{8}([-_]?\\p{XDigit}{4}){3}[-_]?\\p{XDigit}{12}|\\d{4}-\\d\\d-\\d\\d|\\d{6,}");
  private static final int MOST_SEGMENTS = 3;

  private final Map<String, String> byFullName = new HashMap<>();

  StableNames(List<Plan> plans) {
    Map<String, Set<String>> pathsByName = new HashMap<>();
    plans.stream()
        .flatMap(
            plan ->
                Stream.concat(
                    plan.query().sources().stream().map(Source::table),
                    plan.nodes(Write.class).stream().map(Write::target)))
        .filter(table -> table.identifier().isEmpty() && !table.paths().isEmpty())
        .forEach(
            table ->
                pathsByName
                    .computeIfAbsent(ofTableCalled(table.name()), name -> new HashSet<>())
                    .add(table.fullName()));
    // Folders of one name, such as in/orders and out/orders, keep the segments that tell them
    // apart.
    for (Set<String> paths : pathsByName.values()) {
      int segments =
          IntStream.rangeClosed(1, MOST_SEGMENTS)
              .filter(
                  count ->
                      paths.stream().map(path -> ending(path, count)).distinct().count()
                          == paths.size())
              .findFirst()
              .orElse(1);
      paths.forEach(path -> byFullName.put(path, ending(path, segments)));
    }
  }

  String of(Table table) {
    return byFullName.getOrDefault(table.fullName(), ofTableCalled(table.name()));
  }

  String of(Input input) {
    return input instanceof Scan scan ? of(scan.table()) : ofTableCalled(input.name());
  }

  String ofTableCalled(String name) {
    return steady(name.replaceAll("[^+]*/", ""));
  }

  private static String steady(String text) {
    return VOLATILE.matcher(text).replaceAll("*");
  }

  private String ending(String path, int count) {
    List<String> segments = List.of(steady(path).split("/", -1));
    return String.join(
        "/", segments.subList(Math.max(0, segments.size() - count), segments.size()));
  }
}
