package io.github.planassert.session;

import static io.github.planassert.PlanAssertions.assertThatFinalPlan;
import static io.github.planassert.PlanAssertions.assertThatPlan;
import static io.github.planassert.PlanAssertions.assertThatPlans;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.SparkLocal;
import io.github.planassert.internal.text.TextFiles;
import io.github.planassert.testing.Jvms;
import io.github.planassert.testing.Runs;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The checks against Spark's own standalone master and a worker, on loopback. */
@Tag("slow")
class ClusterTest {
  @TempDir Path home;

  private final List<Process> daemons = new ArrayList<>();

  @AfterEach
  void stopDaemons() throws InterruptedException {
    for (Process daemon : daemons) {
      daemon.descendants().forEach(ProcessHandle::destroyForcibly);
      daemon.destroyForcibly().waitFor();
    }
    // JUnit would warn of each link.
    TextFiles.list(home.resolve("jars"), ".jar").values().forEach(link -> link.toFile().delete());
  }

  @Test
  void initialFinalAndCapturedPlans() throws Exception {
    Path jars = Files.createDirectories(home.resolve("jars"));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (entry.endsWith(".jar")) {
        Files.createSymbolicLink(
            jars.resolve(UUID.randomUUID() + ".jar"), Path.of(entry).toAbsolutePath());
      }
    }
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    String master = "spark://127.0.0.1:" + port;
    start("master.Master", "ALIVE", "--port", String.valueOf(port));
    start("worker.Worker", "Successfully registered", "--cores", "2", "--memory", "1g", master);

    Runs.of(Map.of("planassert.master", master), OnTheCluster.class).assertAllPassed(1);
  }

  private void start(String daemon, String ready, String... arguments)
      throws IOException, InterruptedException {
    Path log = home.resolve(daemon + ".log");
    ProcessBuilder builder =
        Jvms.java(
                List.of(
                    "-Dspark.master.rest.enabled=false",
                    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED"),
                home.resolve("jars") + File.separator + "*",
                "org.apache.spark.deploy." + daemon,
                Stream.concat(
                        Stream.of("--host", "127.0.0.1", "--webui-port", "0"), Stream.of(arguments))
                    .toList(),
                log)
            .directory(home.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                home.toString(),
                "SPARK_LOCAL_IP",
                "127.0.0.1",
                "SPARK_LOCAL_DIRS",
                home.toString(),
                "SPARK_SCALA_VERSION",
                scala.util.Properties.versionNumberString().substring(0, 4),
                "JAVA_HOME",
                System.getProperty("java.home")));
    Process process = builder.start();
    daemons.add(process);
    for (int tries = 0; !Files.readString(log).contains(ready); tries++) {
      assertThat(tries < 600 && !process.waitFor(100, TimeUnit.MILLISECONDS))
          .as(Files.readString(log))
          .isTrue();
    }
  }

  @Tag("fixture")
  @SparkLocal(
      autoBroadcastJoinThreshold = "4KB",
      shufflePartitions = 2,
      conf = "spark.executor.memory=600m")
  static class OnTheCluster {
    @Test
    @Timeout(120)
    void checks(SparkSession spark) {
      Dataset<Row> query =
          spark.sql(
              "SELECT * FROM range(9999) a JOIN (SELECT id * 2 AS k FROM range(9999) WHERE id < 9) b ON a.id = k");

      assertThatPlan(query).usesSortMergeJoin();
      assertThatFinalPlan(query).usesBroadcastHashJoin().builds("b");
      assertThatPlans(spark, () -> query.write().saveAsTable("joined"))
          .writingTo("joined")
          .single()
          .hasShuffleCount(2);
      assertThat(spark.table("joined").count()).isEqualTo(9);
      assertThat(spark.sparkContext().isLocal()).isFalse();
    }
  }
}
