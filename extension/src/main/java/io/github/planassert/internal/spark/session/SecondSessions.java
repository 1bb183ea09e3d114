package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.OwnExtensions;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Refuses a session that a job builds beside its test's, with the application's places. Such a one
 * shares nothing with the test's, and so cannot be confined.
 */
public final class SecondSessions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit>
    implements SparkSessionExtensionsProvider {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    if (!(extensions instanceof OwnExtensions) && SharedContext.isHeld()) {
      // A session gets its parser before it has any catalog.
      extensions.injectParser(
          (session, parser) -> {
            requireNoWithheldSetting(session);
            return parser;
          });
    }
    return BoxedUnit.UNIT;
  }

  private static void requireNoWithheldSetting(SparkSession session) {
    List<String> keys =
        Withholding.keysIn(Sessions.toMap(SparkObject.of(session).get("initialSessionOptions")));
    if (!keys.isEmpty()) {
      throw new IllegalStateException(
          "This session was built beside the test's own, with settings from configuredBy that may name production's places: "
              + String.join(", ", keys)
              + ". Let the job use the test's session: call getOrCreate() and not create(), and do not clear the active and the default session.");
    }
  }
}
