package io.github.planassert.internal.spark.session;

import static java.util.stream.Collectors.toMap;

import io.github.planassert.internal.spark.bridge.SparkObject;
import java.util.List;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.DefaultConfiguration;

/** Keeps Spark from logging at INFO, as it does whenever the user has configured nothing. */
final class QuietLogs {
  private static final List<String> TALKERS =
      List.of(
          "org.apache.spark",
          "org.apache.hadoop",
          "org.apache.parquet",
          "org.apache.iceberg",
          "org.sparkproject",
          "DataNucleus",
          "hive",
          QuietLogs.class.getPackageName());

  private QuietLogs() {}

  static void unlessConfigured() {
    // Users of another logging library leave Log4j's core off the class path.
    if (SparkObject.findClass("org.apache.logging.log4j.core.LoggerContext").isPresent()) {
      Log4j.quieten();
    }
  }

  private static final class Log4j {
    /**
     * Log4j holds its context weakly until the first logger exists, and would forget the levels.
     */
    private static final Object CONTEXT = LogManager.getContext(false);

    static void quieten() {
      if (CONTEXT instanceof LoggerContext context
          && context.getConfiguration() instanceof DefaultConfiguration
          && context.getRootLogger().getLevel().equals(Level.ERROR)) {
        // Spark installs its own set-up only over a root logger that is still at ERROR.
        Configurator.setRootLevel(Level.WARN);
        Configurator.setLevel(TALKERS.stream().collect(toMap(name -> name, name -> Level.ERROR)));
      }
    }
  }
}
