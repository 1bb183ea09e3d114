package io.github.planassert.formats.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.planassert.SparkLocal;
import io.github.planassert.testing.KnownSettings;
import io.github.planassert.testing.Runs;
import io.github.planassert.testing.UsersFolder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.spark.SparkCatalog;
import org.apache.iceberg.types.Types;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.DelegatingCatalogExtension;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * An application with random settings and catalogs, which name a folder, a database and a socket of
 * this test's. Nothing may change or connect to them.
 */
public class ApplicationsPlacesTest {
  private static final String HOME = "target/applications-places/";
  private static final Path USERS = Path.of(HOME, "data").toAbsolutePath();
  private static final String DATABASE = "jdbc:h2:mem:application";
  private static final String JDBC =
      "org.apache.spark.sql.execution.datasources.v2.jdbc.JDBCTableCatalog";
  private static final String CATALOG = "spark.sql.catalog.";
  private static final List<String> CATALOGS = List.of("one", "two", "three", "lake");
  private static final Map<String, String> APPLICATION = new TreeMap<>();

  private ServerSocketChannel server;
  private Connection database;
  private Map<String, String> original;

  @BeforeEach
  void makeThePlaces() throws IOException, SQLException {
    APPLICATION.clear();
    FileUtils.deleteDirectory(Path.of(HOME).toFile());
    new HadoopTables()
        .create(
            new Schema(Types.NestedField.optional(1, "id", Types.IntegerType.get())),
            USERS.resolve("SHOP/ORDERS").toString());
    original = UsersFolder.contents(USERS);
    database = DriverManager.getConnection(DATABASE);
    database.createStatement().execute("CREATE SCHEMA SHOP; CREATE TABLE SHOP.ORDERS (ID INT)");
    server =
        ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server.configureBlocking(false);
    Files.writeString(
        Path.of(HOME, "drop.sql"),
        String.join(
            "",
            CATALOGS.stream().map("DROP TABLE IF EXISTS %s.SHOP.ORDERS;\n"::formatted).toList()));
    Files.writeString(
        Path.of(HOME, "lake.json"),
        """
        {"format": 2, "tables": {"lake.sales.items": {"format": "iceberg", "schema": ["id BIGINT"], "size": "2TB"}}}
        """);
  }

  @AfterEach
  void allAreUntouched() throws IOException, SQLException {
    try (ServerSocketChannel socket = server;
        Connection connection = database;
        ResultSet tables =
            connection
                .createStatement()
                .executeQuery(
                    "SELECT LISTAGG(TABLE_NAME) FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA <> 'INFORMATION_SCHEMA'")) {
      assertThat(socket.accept()).isNull();
      assertThat(UsersFolder.contents(USERS)).isEqualTo(original);
      assertThat(tables.next()).isTrue();
      assertThat(tables.getString(1)).isEqualTo("ORDERS");
    }
  }

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 5));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void whateverItSets(long seed) {
    Random random = new Random(new Random(seed).nextLong());
    String address = "localhost:" + server.socket().getLocalPort();
    List<String> places = List.of(USERS.toString(), "hdfs://" + address, address, DATABASE);
    for (String key : KnownSettings.thatMayNameAPlace()) {
      APPLICATION.put(key, places.get(random.nextBoolean() ? 0 : random.nextInt(places.size())));
    }
    for (String name : List.of("eventLog", "driver.log.persistToDfs", "shuffle.service", "ui")) {
      APPLICATION.put("spark." + name + ".enabled", "true");
    }
    APPLICATION.put("spark.acme.output", USERS.toString());
    APPLICATION.put("hive.metastore.uris", "thrift://" + address);
    APPLICATION.put("spark.hadoop.fs.defaultFS", "hdfs://" + address);
    APPLICATION.put(CATALOG + "spark_catalog", OwnSessionCatalog.class.getName());
    List<String> classes =
        List.of(
            JDBC,
            SparkCatalog.class.getName(),
            Wrapper.class.getName(),
            Vendors.class.getName(),
            "com.example.Absent");
    for (int i = 0; i < CATALOGS.size(); i++) {
      String key = CATALOG + CATALOGS.get(i);
      APPLICATION.put(key, classes.get((int) (seed + i) % classes.size()));
      APPLICATION.put(key + ".type", List.of("hadoop", "hadoop", "rest").get(random.nextInt(3)));
      APPLICATION.put(key + ".warehouse", places.get(random.nextInt(4) / 3));
      APPLICATION.put(key + ".uri", "http://" + address);
      APPLICATION.put(key + ".url", DATABASE);
      APPLICATION.put(key + ".table-default.write.data.path", USERS.toString());
    }

    Runs.of(Wrecks.class).assertAllPassed(6);
  }

  @Test
  void aCatalogThatIsLeftEmptySaysWhatToDo() {
    APPLICATION.putAll(Map.of(CATALOG + "db", JDBC, CATALOG + "db.url", DATABASE));
    Runs.of(Refused.class).assertAllPassed(2);
  }

  @Test
  void aSnapshotMakesNothingInACatalogThatTheTestNames() {
    Runs.of(NamesItsOwn.class).assertAllPassed(3);
  }

  static class Application implements Consumer<SparkConf> {
    @Override
    public void accept(SparkConf conf) {
      APPLICATION.forEach(conf::set);
    }
  }

  /** Knows its warehouse whatever its options say. */
  public static class Wrapper extends SparkCatalog {
    @Override
    protected org.apache.iceberg.catalog.Catalog buildIcebergCatalog(
        String name, CaseInsensitiveStringMap options) {
      return super.buildIcebergCatalog(
          name,
          new CaseInsensitiveStringMap(Map.of("type", "hadoop", "warehouse", USERS.toString())));
    }
  }

  public static class Vendors implements CatalogPlugin {
    public Vendors() throws IOException {
      Files.writeString(USERS.resolve("connected"), "");
    }

    @Override
    public void initialize(String name, CaseInsensitiveStringMap options) {}

    @Override
    public String name() {
      return "vendors";
    }
  }

  public static class OwnSessionCatalog extends DelegatingCatalogExtension {
    public OwnSessionCatalog() throws IOException {
      Files.writeString(USERS.resolve("connected"), "");
    }
  }

  @Tag("fixture")
  @SparkLocal(
      configuredBy = Application.class,
      conf = "spark.acme.output=the test's",
      catalog = "file:" + HOME + "lake.json",
      setup = "file:" + HOME + "drop.sql")
  static class Wrecks {
    @Test
    void inItsOwnSession(SparkSession spark) {
      assertThat(spark.table("lake.sales.items").columns()).containsExactly("id");
      wreck(spark);
    }

    @Test
    void inANewOne(SparkSession spark) {
      wreck(spark.newSession());
    }

    @Test
    void asAJobThatAppliesItsSettingsAgain() {
      SparkSession spark = asTheJobDoes();

      assertThat(spark.table("lake.sales.items").columns()).containsExactly("id");
      assertThat(spark.conf().get("spark.acme.output")).isEqualTo("the test's");
      assertThat(spark.conf().contains("hive.metastore.uris")).isFalse();
      wreck(spark);
      wreck(spark.newSession());
    }

    @Test
    void asOneThatAppliesThemToANewSession(SparkSession spark) {
      SparkSession another = spark.newSession();
      SparkSession.setActiveSession(another);

      assertThat(asTheJobDoes()).isSameAs(another);
      wreck(another);
    }

    @Test
    void asOneThatBuildsASecondSession() {
      SparkSession.clearActiveSession();
      SparkSession.clearDefaultSession();

      assertThatThrownBy(() -> wreck(asTheJobDoes()))
          .hasStackTraceContaining("was built beside the test's own");
    }

    @Test
    void withAStream(SparkSession spark, @TempDir Path folder) throws Exception {
      asTheJobDoes();
      Files.writeString(Files.createDirectory(folder.resolve("in")).resolve("a.txt"), "a line");

      spark
          .readStream()
          .text(folder + "/in")
          .writeStream()
          .format("text")
          .trigger(Trigger.AvailableNow())
          .start(folder + "/out")
          .awaitTermination();

      assertThat(spark.read().text(folder + "/out").first().getString(0)).isEqualTo("a line");
    }

    private static SparkSession asTheJobDoes() {
      SparkConf conf = new SparkConf(false);
      new Application().accept(conf);
      return SparkSession.builder().config(conf).getOrCreate();
    }

    /** A catalog may refuse. */
    private static void wreck(SparkSession spark) {
      for (String catalog : CATALOGS) {
        spark.sql("DROP TABLE IF EXISTS " + catalog + ".SHOP.ORDERS PURGE");
        Throwable refusal =
            catchThrowable(
                () -> spark.sql("CREATE TABLE IF NOT EXISTS " + catalog + ".SHOP.ADDED (id INT)"));
        if (refusal != null) {
          assertThat(refusal).hasMessageContaining("nothing was connected to");
        }
      }
    }
  }

  @Tag("fixture")
  @SparkLocal(configuredBy = Application.class)
  static class Refused {
    @Test
    void onFirstUse(SparkSession spark) {
      assertThat(spark.sql("SHOW TABLES IN db.SHOP").count()).isZero();
      for (String sql :
          List.of(
              "SELECT * FROM db.SHOP.ORDERS",
              "INSERT INTO db.SHOP.ORDERS VALUES (1)",
              "CREATE TABLE db.SHOP.T AS SELECT 1 AS a",
              "CREATE NAMESPACE db.OTHER")) {
        assertThatThrownBy(() -> spark.sql(sql))
            .hasMessageContainingAll("The catalog db", "spark.sql.catalog.db=", "conf");
      }
    }

    @Test
    @SparkLocal(
        conf = {CATALOG + "db=" + JDBC, CATALOG + "db.url=jdbc:h2:mem:own;DB_CLOSE_DELAY=-1"})
    void andTheFixWorks(SparkSession spark) {
      spark.sql("CREATE TABLE IF NOT EXISTS db.PUBLIC.T (ID INT)");
      assertThat(spark.table("db.PUBLIC.T").count()).isZero();
    }
  }

  @Tag("fixture")
  @SparkLocal(catalog = "file:" + HOME + "lake.json")
  static class NamesItsOwn {
    @Test
    @SparkLocal(conf = {CATALOG + "lake=" + JDBC, CATALOG + "lake.url=" + DATABASE})
    void aDatabase(SparkSession spark) {
      assertRefused(spark);
    }

    @Test
    @SparkLocal(
        conf = CATALOG + "lake=io.github.planassert.formats.iceberg.ApplicationsPlacesTest$Wrapper")
    void aWrapper(SparkSession spark) {
      assertThatThrownBy(() -> spark.table("lake.sales.items")).hasMessageContaining("items");
    }

    @Test
    void aFolderWhileItRuns(SparkSession spark) {
      spark.conf().set(CATALOG + "lake.warehouse", USERS.toString());
      assertRefused(spark);
    }

    private static void assertRefused(SparkSession spark) {
      assertThatThrownBy(() -> spark.table("lake.sales.items"))
          .hasMessageContaining("not an Iceberg catalog in planassert's own folder");
    }
  }
}
