package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.SqlTokens;
import io.github.planassert.internal.spark.places.Places;
import io.github.planassert.plan.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A file of SQL statements.
 *
 * @param name as the test wrote it, for errors
 */
public record SqlScript(String name, String text) {
  private record Statement(int line, String sql) {}

  /** Runs every statement, and returns the Dataset of the last. */
  public Dataset<Row> run(SparkSession session) {
    return run(session, session::sql);
  }

  Dataset<Row> run(SparkSession session, Function<String, Dataset<Row>> runOne) {
    List<Dataset<Row>> results =
        statements(session).stream()
            .map(
                statement ->
                    at(
                        statement,
                        () -> {
                          String sql = ScriptVariables.fillIn(statement.sql(), session);
                          return Places.inFile(
                              new Location(name.replaceFirst("^(file:|/)", ""), statement.line()),
                              sql,
                              () -> runOne.apply(sql));
                        }))
            .toList();
    return results.get(results.size() - 1);
  }

  private Dataset<Row> at(Statement statement, Supplier<Dataset<Row>> work) {
    try {
      return work.get();
    } catch (Exception e) {
      int offset =
          SparkObject.of(e).probe("line").map(line -> line.as(Integer.class) - 1).orElse(0);
      throw new IllegalArgumentException(
          name
              + ", line "
              + (statement.line() + offset)
              + ": "
              + String.valueOf(Winutils.explain(e).getMessage()).strip(),
          e);
    }
  }

  private List<Statement> statements(SparkSession session) {
    CharStream source = CharStreams.fromString(text);
    List<Token> tokens =
        SqlTokens.of(
            text,
            line -> {
              throw new IllegalArgumentException(
                  name + ", line " + line + ": this comment is never closed. End it with */.");
            });
    List<Statement> statements = new ArrayList<>();
    Token first = null;
    int end = -1;
    for (Token token : tokens) {
      if (first == null && token.getText().equals(";")) {
        continue;
      }
      if (first != null
          && token.getText().equals(";")
          && isWhole(session, source.getText(Interval.of(first.getStartIndex(), end)))) {
        statements.add(
            new Statement(
                first.getLine(), source.getText(Interval.of(first.getStartIndex(), end))));
        first = null;
      } else {
        first = first == null ? token : first;
        end = token.getStopIndex();
      }
    }
    if (first != null) {
      statements.add(
          new Statement(first.getLine(), source.getText(Interval.of(first.getStartIndex(), end))));
    }
    if (statements.isEmpty()) {
      throw new IllegalArgumentException(
          name + " holds no SQL statement. Add one, or delete the file.");
    }
    return statements;
  }

  /** A {@code BEGIN ... END} block holds semicolons of its own. */
  private static boolean isWhole(SparkSession session, String sql) {
    if (!sql.regionMatches(true, 0, "BEGIN", 0, "BEGIN".length())) {
      return true;
    }
    try {
      Sessions.state(session).get("sqlParser").run("parsePlan", sql);
      return true;
    } catch (Exception unfinished) {
      return false;
    }
  }
}
