package io.github.planassert.internal.spark.bridge;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Lexer;
import org.antlr.v4.runtime.Token;

/** Splits SQL with Spark's own lexer, which knows its strings, comments and quoted names. */
public final class SqlTokens {
  private SqlTokens() {}

  /** Every token but comments and white space. */
  public static List<Token> of(String sql, IntConsumer onUnclosedCommentInLine) {
    Lexer lexer =
        SparkObject.create(
                "catalyst.parser.SqlBaseLexer",
                SparkObject.create(
                    "catalyst.parser.UpperCaseCharStream", CharStreams.fromString(sql)))
            .as(Lexer.class);
    lexer.removeErrorListeners();
    List<Token> tokens = new ArrayList<>();
    for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
      if (SparkObject.of(lexer)
          .field("has_unclosed_bracketed_comment")
          .orElseThrow()
          .as(Boolean.class)) {
        onUnclosedCommentInLine.accept(token.getLine());
      }
      if (token.getChannel() == Token.DEFAULT_CHANNEL) {
        tokens.add(token);
      }
    }
    return tokens;
  }

  public static List<Token> of(String sql) {
    return of(sql, line -> {});
  }
}
