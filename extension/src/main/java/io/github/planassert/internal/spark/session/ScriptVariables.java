package io.github.planassert.internal.spark.session;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.SqlTokens;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.SparkSession;

/** Fills in the {@code ${name}} variables of a statement. Spark would leave an unset one empty. */
final class ScriptVariables {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\{(?:(spark|sparkconf|hivevar|hiveconf|env|system):|(?!\\w+:))(\\S+?)}");

  private ScriptVariables() {}

  static String fillIn(String sql, SparkSession session) {
    if (!sql.contains("${") || !Sessions.conf(session).variableSubstituteEnabled()) {
      return sql;
    }
    SparkObject spark = SparkObject.create("internal.VariableSubstitution");
    UnaryOperator<String> substitute =
        text -> Sessions.active(session, () -> spark.get("substitute", text).toString());
    Matcher reference =
        REFERENCE.matcher(SqlTokens.of(sql).stream().map(Token::getText).collect(joining()));
    while (reference.find()) {
      String value = substitute.apply(reference.group());
      boolean outside = "env".equals(reference.group(1)) || "system".equals(reference.group(1));
      if (outside
          ? value.equals(reference.group())
          : value.isEmpty() && !Sessions.conf(session).contains(reference.group(2))) {
        throw new IllegalArgumentException(
            reference.group()
                + " is not set."
                + (outside
                    ? ""
                    : " Give it a value with SET "
                        + reference.group(2)
                        + " = ... or in the conf of @SparkLocal."));
      }
    }
    return substitute.apply(sql);
  }
}
