package io.github.planassert.internal.spark.read;

import static java.util.Objects.requireNonNull;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.plan.BlindSpot;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

/** Every physical operator that the reader has been checked against. Any other is a blind spot. */
public final class KnownOperators {
  private static final Pattern HOME =
      Pattern.compile("org\\.apache\\.spark\\.sql\\.(execution|hive\\.execution|delta)\\..*");
  private static final Map<String, Sight> KINDS = load();

  /** What an operator's node tells of its work. */
  public enum Sight {
    /** Each join, shuffle and scan that it causes is a node of the plan. */
    WHOLE,
    /** It can run queries of its own. */
    PARTIAL,
    UNKNOWN
  }

  private KnownOperators() {}

  public static Sight sightOf(Class<?> operator) {
    return HOME.matcher(operator.getName()).matches()
        ? KINDS.getOrDefault(operator.getSimpleName(), Sight.UNKNOWN)
        : Sight.UNKNOWN;
  }

  static Optional<BlindSpot> hiddenBy(SparkObject node) {
    return switch (sightOf(node.value().getClass())) {
      case WHOLE -> Optional.empty();
      case PARTIAL ->
          Optional.of(
              new BlindSpot(
                  "the operator " + OperatorNames.of(node) + " plans its queries only when it runs",
                  "assertThatPlans(spark, () -> ...) around the statement"));
      case UNKNOWN ->
          Optional.of(
              new BlindSpot(
                  "planassert does not know the operator "
                      + node.value().getClass().getName()
                      + ", which may join, shuffle or read anything",
                  "leaving its extension out of this test, with @SparkLocal(conf = \"spark.sql.extensions=\")",
                  true));
    };
  }

  private static Map<String, Sight> load() {
    Properties groups = new Properties();
    try (InputStream list =
        requireNonNull(KnownOperators.class.getResourceAsStream("operators.properties"))) {
      groups.load(list);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, Sight> kinds = new HashMap<>();
    for (String group : groups.stringPropertyNames()) {
      Sight sight = Sight.valueOf(group.substring(0, group.indexOf('.')));
      Pattern.compile("\\s+")
          .splitAsStream(groups.getProperty(group))
          .forEach(name -> kinds.put(name, sight));
    }
    return kinds;
  }
}
