package io.github.planassert.internal.spark.read;

import static java.util.stream.Collectors.joining;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/** What the reader needs to know about Catalyst expressions. */
final class Expressions {
  private static final int LONGEST_TEXT = 160;
  private static final Pattern IDS = Pattern.compile("#\\d+L?|, \\[id=#\\d+]");

  /** A column, or a nested field of one. */
  record Reference(long id, String name, List<String> fields) {
    String path() {
      return fields.isEmpty() ? name : name + "." + String.join(".", fields);
    }

    Reference with(List<String> deeper) {
      return new Reference(id, name, Stream.concat(fields.stream(), deeper.stream()).toList());
    }
  }

  private Expressions() {}

  /** The expression without ids, cut to a readable length. */
  static String text(SparkObject expression) {
    String text = expression.toString();
    // A literal can look like an id.
    String literals =
        Trees.flatten(expression).stream()
            .flatMap(
                part ->
                    part.is("Literal")
                        ? Stream.of(part)
                        : part.is("InSet") ? part.list("hset").stream() : Stream.empty())
            .map(literal -> String.valueOf(literal.value()))
            .filter(literal -> literal.contains("#"))
            .sorted(Comparator.comparing(String::length).reversed())
            .map(literal -> Pattern.quote(literal) + "(?!\\d)|")
            .collect(joining());
    text =
        (literals.isEmpty()
                ? IDS.matcher(text).replaceAll("")
                : text.replaceAll("(" + literals + "(?!))|" + IDS, "$1"))
            .replace('\n', ' ');
    return text.length() <= LONGEST_TEXT ? text : text.substring(0, LONGEST_TEXT) + "...";
  }

  /** The reference that the expression is, if it is nothing more. */
  static Optional<Reference> asReference(SparkObject expression) {
    if (expression.is("Attribute")) {
      return Optional.of(new Reference(Trees.id(expression), expression.string("name"), List.of()));
    }
    return fieldName(expression)
        .flatMap(
            field ->
                asReference(expression.get("child")).map(parent -> parent.with(List.of(field))));
  }

  /** The field that the expression extracts from its child. */
  static Optional<String> fieldName(SparkObject expression) {
    if (expression.is("GetStructField")) {
      return Optional.of(
          expression
              .get("childSchema")
              .as(StructType.class)
              .fields()[(int) expression.number("ordinal")]
              .name());
    }
    return expression.is("GetArrayStructFields")
        ? Optional.of(expression.get("field").string("name"))
        : Optional.empty();
  }

  static List<Reference> references(SparkObject expression) {
    return asReference(expression)
        .map(List::of)
        .orElseGet(
            () ->
                Trees.children(expression).stream()
                    .flatMap(child -> references(child).stream())
                    .distinct()
                    .toList());
  }

  /** Strips what Spark itself wraps around keys, and sort directions. */
  static SparkObject bare(SparkObject expression) {
    boolean wrapped =
        expression.isAny(
            "SortOrder", "Alias", "TaggingExpression", "NormalizeNaNAndZero", "CollationKey");
    return wrapped ? bare(Trees.children(expression).get(0)) : expression;
  }

  static Optional<SparkObject> findUdf(SparkObject expression) {
    return Trees.flatten(expression).stream()
        .filter(part -> part.isAny("UserDefinedExpression", "ScalaUDF", "PythonUDF"))
        .findFirst();
  }

  /** The name of the innermost nondeterministic function. */
  static Optional<String> findRandom(SparkObject expression) {
    if (expression.flag("deterministic")) {
      return Optional.empty();
    }
    return Trees.children(expression).stream()
        .flatMap(child -> findRandom(child).stream())
        .findFirst()
        .or(() -> Optional.of(functionName(expression)));
  }

  static String functionName(SparkObject expression) {
    if (expression.is("UserDefinedExpression")) {
      return expression.string("name");
    }
    if (expression.isAny("StaticInvoke", "Invoke")) {
      return expression.string("functionName");
    }
    return expression.is("BinaryOperator")
        ? expression.string("symbol")
        : expression.string("prettyName");
  }
}
