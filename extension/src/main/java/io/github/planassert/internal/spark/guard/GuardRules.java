package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.OwnExtensions;
import io.github.planassert.internal.spark.bridge.UnknownHints;
import io.github.planassert.internal.spark.places.Places;
import io.github.planassert.internal.spark.sizes.SizeRules;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Puts the guard's rules into every session that is built in this JVM. They return at once unless a
 * guarded class is running.
 */
public final class GuardRules extends AbstractFunction1<SparkSessionExtensions, BoxedUnit>
    implements SparkSessionExtensionsProvider {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    if (!(extensions instanceof OwnExtensions)) {
      new SizeRules().injectInto(extensions);
      extensions.injectPostHocResolutionRule(
          session -> new Places(() -> Watch.isOpen() && !SizeRules.isAside()));
      extensions.injectPostHocResolutionRule(session -> new UnknownHints(Watch::isOpen));
    }
    Watch.injectInto(extensions);
    return BoxedUnit.UNIT;
  }
}
