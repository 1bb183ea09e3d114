package io.github.planassert.internal.spark.sizes;

import static java.util.Objects.requireNonNull;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.jspecify.annotations.Nullable;

/** Stands in for a V2 scan, and differs from it only in the statistics that it reports. */
public final class SizedScan implements InvocationHandler {
  private final Object scan;
  private final Mark mark;
  private final long bytes;

  private SizedScan(Object scan, Mark mark, long bytes) {
    this.scan = scan;
    this.mark = mark;
    this.bytes = bytes;
  }

  /** Resizes a scan relation whose table has a declared size; returns any other node as it is. */
  static SparkObject resize(SparkObject node) {
    if (!node.is("DataSourceV2ScanRelation")
        || Mark.on(node).isPresent()
        || node.get("scan").is("LocalScan")) {
      return node;
    }
    SparkObject table = node.get("relation");
    return Mark.on(table)
        .map(
            mark -> {
              Object scan = node.get("scan").value();
              Set<Class<?>> interfaces =
                  new LinkedHashSet<>(List.of(SupportsReportStatistics.class));
              ClassUtils.getAllInterfaces(scan.getClass()).stream()
                  .filter(type -> Modifier.isPublic(type.getModifiers()))
                  .forEach(interfaces::add);
              // A V2 scan reports only the columns that it reads.
              long bytes =
                  Math.round(
                      mark.scale(mark.declaredBytes())
                          * Math.min(1, Resizer.rowWidth(node) / Resizer.rowWidth(table)));
              return node.copy(
                  Map.of(
                      "scan",
                      Proxy.newProxyInstance(
                          scan.getClass().getClassLoader(),
                          interfaces.toArray(Class<?>[]::new),
                          new SizedScan(scan, mark, bytes))));
            })
        .orElse(node);
  }

  /** The source's own scan. */
  public static SparkObject unwrap(SparkObject scan) {
    return handlerOf(scan.value()).map(sized -> SparkObject.of(sized.scan)).orElse(scan);
  }

  static Optional<Mark> markOf(SparkObject scan) {
    return handlerOf(scan.value()).map(sized -> sized.mark);
  }

  private static Optional<SizedScan> handlerOf(@Nullable Object scan) {
    return scan != null
            && Proxy.isProxyClass(scan.getClass())
            && Proxy.getInvocationHandler(scan) instanceof SizedScan sized
        ? Optional.of(sized)
        : Optional.empty();
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    try {
      return switch (method.getName()) {
        case "estimateStatistics" -> statistics();
        case "reflectsFullyPushedDownFilters" -> true;
        case "estimateSizeInBytes" -> OptionalLong.of(bytes);
        // Catalyst discards a rewrite whose result equals the original.
        case "equals" ->
            handlerOf(arguments[0]).filter(other -> other.scan.equals(scan)).isPresent();
        default -> method.invoke(scan, arguments);
      };
    } catch (InvocationTargetException thrownByScan) {
      throw requireNonNull(thrownByScan.getCause());
    }
  }

  private Statistics statistics() {
    return new Statistics() {
      @Override
      public OptionalLong sizeInBytes() {
        return OptionalLong.of(bytes);
      }

      @Override
      public OptionalLong numRows() {
        Long rows = mark.rows();
        return rows == null ? OptionalLong.empty() : OptionalLong.of(mark.scale(rows));
      }
    };
  }
}
