package io.github.planassert.internal.spark.snapshot;

import static java.util.Objects.requireNonNullElse;

import io.github.planassert.internal.spark.sizes.Logged;
import io.github.planassert.internal.spark.sizes.Span;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads and writes what a table's entry holds of event logs. */
final class LoggedFields {
  private LoggedFields() {}

  /** A size or row count beside it is the logs' only as long as it is their upper end. */
  static Logged read(JsonFields table) {
    JsonFields logged =
        table.at("logged").only("size", "rows", "partitions", "broadcast", "byJoins", "reads");
    if (logged.keys().isEmpty()) {
      return Logged.NOTHING;
    }
    Map<String, Map<String, Logged.Amount>> reads = new TreeMap<>();
    for (String shape : logged.at("reads").keys()) {
      JsonFields ofShape = logged.at("reads").at(shape);
      Map<String, Logged.Amount> amounts = new TreeMap<>();
      ofShape
          .keys()
          .forEach(
              values ->
                  amounts.put(
                      values, amount(ofShape.at(values).only("size", "rows", "partitions"))));
      reads.put(shape, amounts);
    }
    Logged.Amount whole = amount(logged);
    Span size = whole.size();
    Span rows = whole.rows();
    return new Logged(
        new Logged.Amount(
            size != null && table.has("size") && table.bytes("size") != size.most() ? null : size,
            rows != null && table.has("rows") && !Objects.equals(table.count("rows"), rows.most())
                ? null
                : rows,
            whole.partitions()),
        Objects.equals(logged.flag("broadcast"), true),
        span(logged, "byJoins"),
        "iceberg".equalsIgnoreCase(table.text("format")),
        reads);
  }

  static Map<String, Object> of(Logged logged) {
    Map<String, Map<String, Object>> reads = new TreeMap<>();
    logged
        .reads()
        .forEach(
            (shape, amounts) ->
                amounts.forEach(
                    (values, amount) ->
                        reads
                            .computeIfAbsent(shape, unused -> new TreeMap<>())
                            .put(values, of(amount))));
    Map<String, Object> fields = of(logged.whole());
    fields.putAll(
        SnapshotText.fields(
            "broadcast",
            logged.broadcast() ? true : null,
            "byJoins",
            of(logged.byJoins()),
            "reads",
            reads));
    return fields;
  }

  private static Map<String, Object> of(Logged.Amount amount) {
    return SnapshotText.fields(
        "size",
        of(amount.size()),
        "rows",
        of(amount.rows()),
        "partitions",
        amount.partitions() > 0 ? amount.partitions() : null);
  }

  private static @Nullable Object of(@Nullable Span span) {
    if (span == null) {
      return null;
    }
    return span.least() == span.most()
        ? (Object) span.least()
        : SnapshotText.fields("least", span.least(), "most", span.isClosed() ? span.most() : null);
  }

  private static Logged.Amount amount(JsonFields amount) {
    return new Logged.Amount(
        span(amount, "size"),
        span(amount, "rows"),
        requireNonNullElse(amount.count("partitions"), 0L));
  }

  private static @Nullable Span span(JsonFields amount, String key) {
    if (!amount.object().path(key).isObject()) {
      return Optional.ofNullable(amount.count(key)).map(Span::exactly).orElse(null);
    }
    JsonFields ends = amount.at(key).only("least", "most");
    long least = requireNonNullElse(ends.count("least"), 0L);
    Long most = ends.count("most");
    if (most != null && most < least) {
      throw ends.invalid("has a \"most\" that is less than its \"least\".");
    }
    return most == null ? Span.atLeast(least) : new Span(least, most);
  }
}
