package io.github.planassert.internal.spark.eventlog;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Reads columns from the text of an operator. */
final class PlanText {
  private static final Pattern ATTRIBUTE = Pattern.compile("(?s) ?([^,]+)#\\d+(L?)");
  private static final Map<String, Optional<DataType>> TYPES =
      Collections.synchronizedMap(Counts.recent(2000));

  private PlanText() {}

  /**
   * From a list such as {@code k#1L,v#2}, whose end may be cut off. Only a BIGINT shows its type.
   */
  static Map<String, Optional<DataType>> attributes(String list) {
    Map<String, Optional<DataType>> columns = new LinkedHashMap<>();
    for (String element : list.split(",", -1)) {
      Matcher attribute = ATTRIBUTE.matcher(element);
      if (attribute.matches()) {
        columns.put(
            attribute.group(1),
            attribute.group(2).isEmpty() ? Optional.empty() : Optional.of(DataTypes.LongType));
      }
    }
    return columns;
  }

  /** From a type such as {@code struct<k:bigint,v:string>}, whose names have no quotes. */
  static Map<String, Optional<DataType>> fields(String struct) {
    Map<String, Optional<DataType>> columns = new LinkedHashMap<>();
    int start = "struct<".length();
    int depth = 0;
    for (int i = start; i < struct.length(); i++) {
      char next = struct.charAt(i);
      depth += next == '<' || next == '(' ? 1 : next == '>' || next == ')' ? -1 : 0;
      if ((next == ',' && depth == 0) || i == struct.length() - 1) {
        String field = struct.substring(start, i);
        int colon =
            field.lastIndexOf(':', field.contains("<") ? field.indexOf('<') : field.length());
        if (colon > 0) {
          columns.put(
              field.substring(0, colon),
              TYPES.computeIfAbsent(field.substring(colon + 1), PlanText::type));
          start = i + 1;
        }
      }
    }
    return columns;
  }

  /**
   * The inside of the first pair of square brackets after a place; to the text's end if it is cut
   * off.
   */
  static String listAfter(String text, String place) {
    int at = text.indexOf(place);
    int start = at < 0 ? -1 : text.indexOf('[', at);
    int end = text.indexOf(']', start + 1);
    return start < 0 ? "" : text.substring(start + 1, end < 0 ? text.length() : end);
  }

  static String withoutBrackets(String list) {
    return list.startsWith("[") && list.endsWith("]") ? list.substring(1, list.length() - 1) : list;
  }

  /** The type that a filter's literal suggests for a column. */
  static Optional<DataType> typeBy(String filters, String column) {
    Matcher compared =
        Pattern.compile(
                "[(, ]?" + Pattern.quote(column) + "#\\d+ (?:[<=>]+ |IN \\(|INSET )([^,)]*)")
            .matcher(filters);
    String literal = compared.find() ? compared.group(1) : "";
    if (literal.matches("-?(0|[1-9]\\d{0,8})")) {
      return Optional.of(DataTypes.IntegerType);
    }
    return Optional.of(DataTypes.DateType)
        .filter(unused -> literal.matches("\\d{4}-\\d\\d-\\d\\d"))
        .map(DataType.class::cast);
  }

  private static Optional<DataType> type(String text) {
    try {
      return Optional.of(DataType.fromDDL(text.replaceAll("(?<=[<,])([^<>,:]+):", "`$1`:")));
    } catch (Exception unknownToThisSpark) {
      return Optional.empty();
    }
  }
}
