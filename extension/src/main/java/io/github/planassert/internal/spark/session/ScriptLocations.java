package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SqlTokens;
import io.github.planassert.internal.spark.files.FixtureFiles;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.apache.spark.sql.SparkSession;

/**
 * Points the paths in a setup statement at copies, before Spark sees them. It works on tokens, so
 * that it also covers the statements that Delta and Iceberg parse themselves.
 */
final class ScriptLocations {
  private static final Pattern BEFORE_PATH =
      Pattern.compile("LOCATION|DIRECTORY|INPATH|VACUUM|OPTIMIZE");
  private static final Pattern BEFORE_OPTIONS =
      Pattern.compile("OPTIONS|WITH|(TBL|DB|SERDE)?PROPERTIES");
  private static final Pattern PATH_OPTION =
      Pattern.compile("(?i)path|location|basePath|write\\..*\\.path");
  private static final Pattern FORMAT =
      Pattern.compile("`?(PARQUET|ORC|CSV|JSON|TEXT|AVRO|XML|DELTA|ICEBERG|HUDI|PAIMON)`?");
  private static final Pattern BEFORE_TARGET =
      Pattern.compile("INTO|OVERWRITE|TABLE|UPDATE|EXISTS|DELTA");
  private static final Pattern BEFORE_NAME =
      Pattern.compile("TABLE|VIEW|DATABASE|SCHEMA|NAMESPACE");
  private static final Pattern STRING = Pattern.compile("(?s)R?['\"].+");

  private final CharStream source;
  private final List<Token> tokens;
  private final SparkSession session;
  private final UnaryOperator<URI> copy;
  private final StringBuilder confined = new StringBuilder();
  private int written;

  private ScriptLocations(String sql, SparkSession session, UnaryOperator<URI> copy) {
    this.source = CharStreams.fromString(sql);
    this.tokens = SqlTokens.of(sql);
    this.session = session;
    this.copy = copy;
  }

  static String confine(String sql, SparkSession session, UnaryOperator<URI> copy) {
    return new ScriptLocations(sql, session, copy).rewrite();
  }

  private String rewrite() {
    // The value of a SET is no SQL, and Spark does not split it into tokens.
    boolean isSetting = word(0).equals("SET") && !word(1).matches("VAR(IABLE)?");
    for (int i = 0; i < tokens.size() && !isSetting; i++) {
      if (is(i, BEFORE_PATH) && is(i + 1, STRING)) {
        i = replaceString(i + 1);
      } else if (is(i, BEFORE_OPTIONS) && word(i + 1).equals("(") && !word(i - 1).equals("UNSET")) {
        i = replaceOptions(i + 2);
      } else if (isTableByPath(i)) {
        String quoted = tokens.get(i + 2).getText();
        String path = quoted.substring(1, quoted.length() - 1).replace("``", "`");
        replace(i + 2, i + 2, "`" + copyOf(path).replace("`", "``") + "`");
      } else if (isComputed(i)) {
        throw new IllegalArgumentException(
            "a setup script works on copies of the folders that it names, and "
                + word(i)
                + " could hide one. Write the statement out, or run it in @BeforeAll.");
      }
    }
    return confined + source.getText(Interval.of(written, source.size() - 1));
  }

  /** A query may read files where they are. Delta writes in too many ways to tell them all. */
  private boolean isTableByPath(int i) {
    return is(i, FORMAT)
        && word(i + 1).equals(".")
        && word(i + 2).matches("(?s)`.*/.*`")
        && (word(i).contains("DELTA") || isTarget(i));
  }

  private boolean isTarget(int i) {
    return is(i - 1, BEFORE_TARGET) || word(i - 2).equals("DELETE");
  }

  private boolean isComputed(int i) {
    return (word(i).equals("IMMEDIATE") && word(i - 1).equals("EXECUTE"))
        || (word(i).equals("IDENTIFIER")
            && word(i + 1).equals("(")
            && isTarget(i)
            && !(is(i + 2, STRING) && !word(i + 2).contains("/") && word(i + 3).equals(")")));
  }

  /** Takes the first token within the brackets, and returns the closing one. */
  private int replaceOptions(int start) {
    int i = start;
    for (int depth = 1; i < tokens.size(); i++) {
      if (depth == 1 && (i == start || word(i - 1).equals(","))) {
        i = replaceOption(i);
      }
      depth += word(i).equals("(") ? 1 : word(i).equals(")") ? -1 : 0;
      if (depth == 0) {
        break;
      }
    }
    return i;
  }

  private int replaceOption(int start) {
    int keyEnd = endOfName(start);
    int value = keyEnd + (word(keyEnd + 1).equals("=") ? 2 : 1);
    if (value >= tokens.size()
        || !PATH_OPTION.matcher(text(start, keyEnd).replaceAll("['\"`\\s]", "")).matches()) {
      return start;
    }
    if (!is(value, STRING) || !word(endOfString(value) + 1).matches("[,)]")) {
      throw new IllegalArgumentException(
          "the "
              + text(start, keyEnd)
              + " of "
              + subject()
              + " must be one quoted string, so that its folder can be copied.");
    }
    return replaceString(value);
  }

  private int replaceString(int first) {
    int last = endOfString(first);
    String path =
        Sessions.state(session)
            .get("sqlParser")
            .get("parseExpression", text(first, last))
            .string("value");
    // An empty path is for Spark to refuse.
    if (!path.isEmpty()) {
      replace(first, last, "'" + copyOf(path).replace("\\", "\\\\").replace("'", "\\'") + "'");
    }
    return last;
  }

  /** Spark joins strings that stand side by side. */
  private int endOfString(int first) {
    return is(first + 1, STRING) ? endOfString(first + 1) : first;
  }

  private int endOfName(int first) {
    return word(first + 1).equals(".") ? endOfName(first + 2) : first;
  }

  private String copyOf(String path) {
    URI location = new org.apache.hadoop.fs.Path(path).toUri();
    if (!FixtureFiles.isLocal(location)) {
      throw new IllegalArgumentException(
          subject()
              + " is at "
              + path
              + ", which is not local. A test could change or delete the data there, so nothing was connected to. Remove the location, or name a local folder with sample files, and give the real size with @TableSize.");
    }
    return new org.apache.hadoop.fs.Path(copy.apply(location)).toString();
  }

  /** Such as "the table shop.orders". */
  private String subject() {
    for (int i = 0; i + 1 < tokens.size(); i++) {
      if (is(i, BEFORE_NAME)) {
        int first = i + (word(i + 1).equals("IF") && word(i + 2).equals("NOT") ? 4 : 1);
        int last = endOfName(first);
        if (last < tokens.size()) {
          return "the " + word(i).toLowerCase(Locale.ROOT) + " " + text(first, last);
        }
      }
    }
    return "this statement's data";
  }

  private void replace(int first, int last, String replacement) {
    confined
        .append(source.getText(Interval.of(written, tokens.get(first).getStartIndex() - 1)))
        .append(replacement);
    written = tokens.get(last).getStopIndex() + 1;
  }

  private String text(int first, int last) {
    return source.getText(
        Interval.of(tokens.get(first).getStartIndex(), tokens.get(last).getStopIndex()));
  }

  private boolean is(int i, Pattern pattern) {
    return pattern.matcher(word(i)).matches();
  }

  /** In capitals, and empty outside the statement. */
  private String word(int i) {
    return i < 0 || i >= tokens.size() ? "" : tokens.get(i).getText().toUpperCase(Locale.ROOT);
  }
}
