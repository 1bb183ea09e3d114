package io.github.planassert.internal.spark.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.planassert.internal.spark.bridge.SparkVersion;
import java.util.regex.Pattern;
import org.apache.spark.launcher.JavaModuleOptions;
import org.junit.jupiter.api.Test;

class JvmSetupTest {
  @Test
  void everyPackageThatSparksLauncherOpensIsListed() {
    assertThat(
            Pattern.compile("--add-opens=java\\.base/([\\w.]+)")
                .matcher(JavaModuleOptions.defaultModuleOptions())
                .results()
                .map(flag -> flag.group(1)))
        .hasSizeGreaterThan(10)
        .isSubsetOf(JvmSetup.packages());
  }

  @Test
  void aJavaThatThisSparkCannotRunOnIsNamedWithTheFix() {
    JvmSetup.requireSupportedJava(21);
    Throwable onJava25 = catchThrowable(() -> JvmSetup.requireSupportedJava(25));

    if (SparkVersion.isAtLeast(4, 2)) {
      assertThat(onJava25).isNull();
    } else {
      assertThat(onJava25)
          .hasMessageContainingAll("cannot run on Java 25", "Java 17", "Spark 4.2 or later");
    }
  }
}
