package io.github.planassert.internal.spark.snapshot;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.spark.bridge.SqlTokens;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;

/** Finds and removes what the SQL of a view says of production's storage. */
final class ViewText {
  private ViewText() {}

  /**
   * Without its comments. Hints stay.
   *
   * @param replacement for each dotted name that may be a path, as {@code parquet.`/data`} is
   */
  static String rewrite(String sql, Function<String, Optional<String>> replacement) {
    CharStream source = CharStreams.fromString(sql);
    List<Token> tokens = SqlTokens.of(sql);
    StringBuilder text = new StringBuilder();
    for (int first = 0; first < tokens.size(); ) {
      if (first > 0) {
        int start = tokens.get(first - 1).getStopIndex() + 1;
        String gap = source.getText(Interval.of(start, tokens.get(first).getStartIndex() - 1));
        text.append(gap.isBlank() ? gap : gap.contains("\n") ? "\n" : " ");
      }
      int end = first + 1;
      while (end + 1 < tokens.size() && tokens.get(end).getText().equals(".")) {
        end += 2;
      }
      String name = tokens.subList(first, end).stream().map(Token::getText).collect(joining());
      boolean mayBePath = end > first + 1 && name.endsWith("`");
      text.append(mayBePath ? replacement.apply(name).orElse(name) : name);
      first = end;
    }
    return text.toString();
  }

  /** Refuses the ways of reading a place that no setting of Spark's turns off. */
  static void requireNoOtherPlace(String sql) {
    List<String> words = SqlTokens.of(sql).stream().map(Token::getText).toList();
    for (int i = 1; i < words.size(); i++) {
      String before = words.get(i - 1).replace("`", "");
      if (words.get(i).equals("(") && before.equalsIgnoreCase("WITH")) {
        throw new IllegalArgumentException(
            "it reads a table with options, which may name a location or a secret");
      }
      if (words.get(i).equals("(") && before.matches("(?i)table_changes_by_path|read_files")) {
        throw new IllegalArgumentException("it reads a location through " + before);
      }
    }
  }

  /** The columns at these positions of a query whose columns have the names given. */
  static String selecting(List<Integer> positions, List<String> names, String sql) {
    return positions.stream()
            .map(position -> SnapshotTables.quoted(List.of(names.get(position))))
            .collect(joining(", ", "SELECT ", " FROM (\n"))
        + sql
        + "\n) AS query"
        + Ddl.columns(" ", names);
  }
}
