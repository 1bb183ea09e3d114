package io.github.planassert.internal.spark.bridge;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import scala.Function0;
import scala.Function1;
import scala.Option;
import scala.collection.immutable.Nil$;
import scala.math.BigInt;
import scala.runtime.AbstractPartialFunction;

/** Makes Scala values in ways that link under both Scala 2.12 and 2.13. */
public final class Scala {
  private Scala() {}

  public static Option<Object> none() {
    return Option.empty();
  }

  /** {@code Some} of the value, or {@code None} for null. */
  public static Option<Object> option(@Nullable Object value) {
    return value == null ? none() : Option.apply(SparkObject.unwrap(value));
  }

  public static Object seq(List<?> elements) {
    @SuppressWarnings("unchecked")
    scala.collection.immutable.List<Object> seq =
        (scala.collection.immutable.List<Object>) (Object) Nil$.MODULE$;
    for (int i = elements.size() - 1; i >= 0; i--) {
      seq = seq.$colon$colon(SparkObject.unwrap(elements.get(i)));
    }
    return seq;
  }

  public static SparkObject map(Map<String, ?> entries) {
    SparkObject map = SparkObject.of(scala.collection.immutable.Map$.MODULE$.empty());
    for (Map.Entry<String, ?> entry : entries.entrySet()) {
      map = map.get("updated", entry.getKey(), entry.getValue());
    }
    return map;
  }

  public static BigInt bigInt(BigInteger value) {
    return new BigInt(value);
  }

  public static BigInteger bigInteger(SparkObject bigInt) {
    return bigInt.as(BigInt.class).bigInteger();
  }

  public static Function0<Object> block(Supplier<Object> body) {
    return body::get;
  }

  public static Function1<Object, Object> function(Function<SparkObject, Object> body) {
    return argument -> SparkObject.unwrap(body.apply(SparkObject.of(argument)));
  }

  /** A rewrite as Catalyst's {@code transform} methods take it. */
  public static Object rewrite(UnaryOperator<SparkObject> body) {
    return new AbstractPartialFunction<Object, Object>() {
      @Override
      public boolean isDefinedAt(Object node) {
        return true;
      }

      @Override
      public Object apply(Object node) {
        return body.apply(SparkObject.of(node)).value();
      }
    };
  }
}
