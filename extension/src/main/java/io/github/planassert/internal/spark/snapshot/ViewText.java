package io.github.planassert.internal.spark.snapshot;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.spark.bridge.SqlTokens;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;

/** Finds and removes what the SQL of a view says of production's storage. */
final class ViewText {
  private ViewText() {}

  /** The names in the SQL, each as its dotted parts are spelt. Other words are among them. */
  static List<List<String>> names(String sql) {
    List<List<String>> names = new ArrayList<>();
    rewrite(
        sql,
        name -> {
          names.add(name);
          return name;
        });
    return names;
  }

  /** With each name rewritten, and without comments, those on a type's fields too. Hints stay. */
  static String rewrite(String sql, UnaryOperator<List<String>> rename) {
    CharStream source = CharStreams.fromString(sql);
    List<Token> tokens = SqlTokens.of(sql);
    StringBuilder text = new StringBuilder();
    int next = 0;
    while (next < tokens.size()) {
      Token first = tokens.get(next);
      int gapStart = next == 0 ? first.getStartIndex() : tokens.get(next - 1).getStopIndex() + 1;
      next++;
      if (first.getText().equalsIgnoreCase("COMMENT") && isString(tokens, next)) {
        while (isString(tokens, next)) {
          next++;
        }
        continue;
      }
      List<String> name = new ArrayList<>(List.of(first.getText()));
      for (; next + 1 < tokens.size() && tokens.get(next).getText().equals("."); next += 2) {
        name.add(tokens.get(next + 1).getText());
      }
      String gap = source.getText(Interval.of(gapStart, first.getStartIndex() - 1));
      text.append(gap.isBlank() ? gap : gap.contains("\n") ? "\n" : " ");
      text.append(String.join(".", rename.apply(name)));
    }
    return text.toString();
  }

  /** Whether a quoted name in the SQL looks like a location. */
  static boolean namesALocation(String sql) {
    return names(sql).stream()
        .flatMap(List::stream)
        .anyMatch(part -> part.matches("(?s)`(/|[^`]*:/).*"));
  }

  private static boolean isString(List<Token> tokens, int index) {
    return index < tokens.size() && tokens.get(index).getText().matches("(?is)R?['\"].+");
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
