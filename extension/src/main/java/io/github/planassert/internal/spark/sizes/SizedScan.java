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
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Stands in for a V2 scan, and differs from it only in the statistics that it reports. */
public final class SizedScan implements InvocationHandler {
  private final Object scan;
  private final Mark mark;

  private SizedScan(Object scan, Mark mark) {
    this.scan = scan;
    this.mark = mark;
  }

  /** Resizes a scan relation whose table has a declared size; returns any other node as it is. */
  static SparkObject resize(SparkObject node) {
    if (!node.is("DataSourceV2ScanRelation")
        || markOf(node.get("scan")).isPresent()
        || !node.get("scan").is("SupportsReportStatistics")
        // Spark's planner knows these by their class, which a stand-in cannot have.
        || node.get("scan").isAny("V1ScanWrapper", "LocalScan")) {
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
              double columns =
                  Math.min(
                      1,
                      (double) node.get("schema").as(StructType.class).defaultSize()
                          / table.get("schema").as(StructType.class).defaultSize());
              return node.copy(
                  Map.of(
                      "scan",
                      Proxy.newProxyInstance(
                          scan.getClass().getClassLoader(),
                          interfaces.toArray(Class<?>[]::new),
                          new SizedScan(scan, mark.planning(mark.planned().times(columns))))));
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
        case "estimateSizeInBytes" ->
            OptionalLong.of(Extent.bytes(mark.planned().usual()).longValue());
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
        return OptionalLong.of(Extent.bytes(mark.planned().usual()).longValue());
      }

      @Override
      public OptionalLong numRows() {
        return mark.rows().map(OptionalLong::of).orElse(OptionalLong.empty());
      }
    };
  }
}
