package io.github.planassert.formats;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.planassert.SparkLocal;
import io.github.planassert.testing.Jvms;
import io.github.planassert.testing.Runs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A socket of this test's stands where production's metastore and catalogs would be. */
class RemoteCatalogsTest {
  private static final String LAKE = "spark.sql.catalog.lake";
  private static final String ICEBERG = "org.apache.iceberg.spark.SparkCatalog";
  private static final Map<String, String> APPLICATION = new HashMap<>();

  private ServerSocketChannel server;
  private String address;

  @BeforeEach
  void listen() throws IOException {
    server =
        ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server.configureBlocking(false);
    address = "localhost:" + server.socket().getLocalPort();
    APPLICATION.clear();
  }

  @AfterEach
  void nothingConnected() throws IOException {
    try (ServerSocketChannel closing = server) {
      assertThat(closing.accept()).isNull();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "type, rest, http://",
    "type, hive, thrift://",
    "type, jdbc, jdbc:derby://",
    "catalog-impl, org.apache.iceberg.rest.RESTCatalog, http://",
    "cache-enabled, false, thrift://"
  })
  void anApplicationsIcebergCatalogBecomesALocalOne(String option, String value, String scheme) {
    APPLICATION.putAll(
        Map.of(
            LAKE,
            ICEBERG,
            LAKE + "." + option,
            value,
            LAKE + ".uri",
            scheme + address,
            LAKE + ".warehouse",
            "hdfs://" + address + "/lake",
            LAKE + ".io-impl",
            "com.example.NoSuchFileIO"));
    Runs.of(UsesIceberg.class).assertAllPassed(2);
  }

  @Test
  void aMetastoreInSettingsInHiveSiteOrInSystemPropertiesIsIgnored(@TempDir Path folder)
      throws Exception {
    Path site = Files.createDirectory(folder.resolve("conf"));
    Files.writeString(
        site.resolve("hive-site.xml"),
        Map.of(
                "hive.metastore.uris",
                "thrift://" + address,
                "javax.jdo.option.ConnectionURL",
                "jdbc:derby:" + folder.resolve("real") + ";create=true",
                "javax.jdo.option.ConnectionDriverName",
                "com.example.NoSuchDriver",
                "hive.metastore.event.listeners",
                "com.example.NoSuchListener",
                "hive.metastore.client.factory.class",
                "com.example.NoSuchGlueFactory",
                "hive.metastore.warehouse.dir",
                "hdfs://" + address + "/warehouse")
            .entrySet()
            .stream()
            .map(
                entry ->
                    "<property><name>%s</name><value>%s</value><final>true</final></property>"
                        .formatted(entry.getKey(), entry.getValue()))
            .collect(joining("", "<configuration>", "</configuration>")));

    Jvms.Outcome outcome =
        Jvms.runTests(
            folder,
            UsesHive.class,
            "-Xbootclasspath/a:" + site,
            "-Dmetastore=thrift://" + address,
            "-Dhive.metastore.uris=thrift://" + address,
            "-Dspark.hive.metastore.uris=thrift://" + address);

    assertThat(outcome.output()).contains("passed 2");
    assertThat(folder.resolve("real")).doesNotExist();
    assertThat(folder.resolve("work")).isEmptyDirectory();
  }

  @Test
  void namedDirectlyTheyAreRefused() {
    assertThat(Runs.of(Names.class).failures())
        .hasSize(4)
        .allSatisfy(
            (test, failure) ->
                assertThat(failure).hasMessageContainingAll("is refused", "setup script"));
  }

  static class Application implements Consumer<SparkConf> {
    @Override
    public void accept(SparkConf conf) {
      APPLICATION.forEach(conf::set);
    }
  }

  static class HiveApplication implements Consumer<SparkConf> {
    @Override
    public void accept(SparkConf conf) {
      conf.set("spark.sql.catalogImplementation", "hive")
          .set("spark.hadoop.hive.metastore.uris", System.getProperty("metastore"))
          .set("spark.sql.hive.metastore.version", "3.1.3")
          .set("spark.sql.hive.metastore.jars", "/opt/hive/lib/*");
    }
  }

  @Tag("fixture")
  @SparkLocal(configuredBy = Application.class)
  static class UsesIceberg {
    @RepeatedTest(2)
    void writes(SparkSession spark) {
      spark.sql("CREATE TABLE lake.shop.t USING iceberg AS SELECT 1 AS id");
      assertThat(spark.table("lake.shop.t").count()).isEqualTo(1);
    }
  }

  @Tag("fixture")
  @SparkLocal(configuredBy = HiveApplication.class)
  static class UsesHive {
    @RepeatedTest(2)
    void writes(SparkSession spark) {
      spark.sql("CREATE TABLE t STORED AS TEXTFILE AS SELECT 1 AS id");
      assertThat(spark.table("t").count()).isEqualTo(1);
    }
  }

  @Tag("fixture")
  static class Names {
    @Test
    @SparkLocal(conf = "spark.hadoop.hive.metastore.uris=thrift://localhost:1")
    void aMetastore() {}

    @Test
    @SparkLocal(conf = "javax.jdo.option.ConnectionURL=jdbc:derby:memory:other")
    void itsDatabase() {}

    @Test
    @SparkLocal(conf = "spark.hadoop.hive.metastore.client.factory.class=com.example.Glue")
    void aClientFactory() {}

    @Test
    @SparkLocal(
        conf = {LAKE + "=" + ICEBERG, LAKE + ".type=rest", LAKE + ".uri=http://localhost:1"})
    void anIcebergCatalog() {}
  }
}
