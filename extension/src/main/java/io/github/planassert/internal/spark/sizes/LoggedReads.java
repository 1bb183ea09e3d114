package io.github.planassert.internal.spark.sizes;

import io.github.planassert.plan.Size;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Narrows what is known of a filtered read by the runs that read the table in the same way. */
final class LoggedReads {
  /** How far the data of one date is taken to differ from that of the dates that were seen. */
  private static final double BETWEEN_DATES = 2;

  private final DeclaredSize table;
  private final FilterKey key;
  private final boolean mayShiftDates;
  private final Map<String, Logged.Amount> ofShape;

  LoggedReads(DeclaredSize table, FilterKey key, boolean mayShiftDates) {
    this.table = table;
    this.key = key;
    this.mayShiftDates = mayShiftDates;
    ofShape = table.logged().reads().getOrDefault(key.shape(), Map.of());
  }

  /** Takes what is known without the logs. */
  Extent bytes(Extent otherwise) {
    return narrow(otherwise, Logged.Amount::size);
  }

  Extent rows(Extent otherwise) {
    return narrow(otherwise, Logged.Amount::rows);
  }

  private Extent narrow(Extent otherwise, Function<Logged.Amount, @Nullable Span> measure) {
    if (!otherwise.isRange() || ofShape.isEmpty()) {
      return otherwise;
    }
    Span same =
        key.text().equals(FilterKey.ANY)
            ? null
            : measure.apply(ofShape.getOrDefault(key.values(), Logged.Amount.NONE));
    if (same != null) {
      return same.isClosed()
          ? Extent.upTo(
              (double) same.least(), (double) same.most(), Logged.differing(table.table()))
          : otherwise.from((double) same.least());
    }
    Logged.Amount onOtherDates =
        all(values -> mayShiftDates && values.startsWith(key.text() + " "));
    Span seen = measure.apply(onOtherDates);
    if (seen != null && isTelling(seen)) {
      Size.Doubt doubt =
          new Size.Doubt(
              "the event logs show this filter on " + table.table() + " only with other dates",
              PartitionShare.assumeRemedy(table.table()));
      DoubleSummaryStatistics averages = averagesFor(onOtherDates, measure).summaryStatistics();
      return new Extent(
              (double) seen.least() / BETWEEN_DATES,
              (double) seen.most(),
              (double) seen.most() * BETWEEN_DATES,
              List.of(doubt))
          .including(averages.getMin(), averages.getMax(), doubt);
    }
    // Other values may keep any share, but these are the best figure for a baseline.
    Span alike = measure.apply(all(values -> true));
    return alike != null && isTelling(alike) ? otherwise.usually((double) alike.most()) : otherwise;
  }

  private Logged.Amount all(Predicate<String> values) {
    return ofShape.entrySet().stream()
        .filter(read -> values.test(read.getKey()))
        .map(Map.Entry::getValue)
        .reduce(
            Logged.Amount.NONE,
            (one, other) ->
                one.merge(
                    other,
                    (a, b) ->
                        new Span(Math.min(a.least(), b.least()), Math.max(a.most(), b.most()))));
  }

  /** A read that found nothing, as before a day's data has landed, says nothing of other values. */
  private static boolean isTelling(Span seen) {
    return seen.isClosed() && seen.most() > 0;
  }

  /** What as many partitions hold on average, by each other read of the table. */
  private DoubleStream averagesFor(
      Logged.Amount read, Function<Logged.Amount, @Nullable Span> measure) {
    return table
        .logged()
        .amounts()
        .filter(other -> other.partitions() > 0 && read.partitions() > 0)
        .flatMapToDouble(
            other ->
                Stream.ofNullable(measure.apply(other))
                    .filter(Span::isClosed)
                    .mapToDouble(
                        all ->
                            (double) all.most()
                                * (double) read.partitions()
                                / (double) other.partitions()));
  }
}
