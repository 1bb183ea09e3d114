package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Gives {@code isin} a list of production's length where the fixture's rows have filled it. Spark
 * plans no key, one key and many keys differently.
 */
final class KeyLists {
  private static final int MANY = 100;

  private KeyLists() {}

  /** The flag says whether the code has fetched rows, which any list may then hold. */
  static SparkObject fill(SparkObject query, boolean mayBeFetched) {
    Object fill =
        Scala.rewrite(
            part ->
                part.is("In") && (mayBeFetched || part.list("list").isEmpty())
                    ? filled(part)
                    : part);
    return !query
            .get("containsPattern", SparkObject.module("catalyst.trees.TreePattern").get("IN"))
            .as(Boolean.class)
        ? query
        : Trees.rewrite(query, node -> node.get("transformExpressionsUp", fill));
  }

  private static SparkObject filled(SparkObject in) {
    SparkObject type = in.get("value").get("dataType");
    if (!type.isAny("StringType", "IntegralType", "DateType", "TimestampType")
        || !in.list("list").stream().allMatch(key -> key.flag("foldable"))) {
      return in;
    }
    List<SparkObject> keys =
        IntStream.range(0, MANY)
            .mapToObj(
                number ->
                    SparkObject.create("catalyst.expressions.Literal", keyOf(number, type), type))
            .toList();
    return in.copy(Map.of("list", keys));
  }

  private static Object keyOf(int number, SparkObject type) {
    return switch (type.type()) {
      case "ByteType" -> (byte) number;
      case "ShortType" -> (short) number;
      case "IntegerType", "DateType" -> number;
      case "LongType", "TimestampType" -> (long) number;
      default -> UTF8String.fromString("key " + number);
    };
  }
}
