package io.github.planassert.jobs;

import static io.github.planassert.jobs.Guarded.test;
import static io.github.planassert.jobs.Shop.newSession;
import static io.github.planassert.jobs.Shop.orders;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.shop.Jobs;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.execution.datasources.noop.NoopDataSource;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.RelationProvider;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The guard calls no source, sink or UDF of the user's. */
public class LookingAsideTest extends OnOwnSpark {
  private static final AtomicInteger CALLS = new AtomicInteger();
  private static final StructType IDS = StructType.fromDDL("id BIGINT");

  @ParameterizedTest
  @ValueSource(classes = {Inbox.class, Connector.class})
  void aSourceAndASink(Class<?> source) {
    assertThat(
            callsAsWithoutTheGuard(
                () -> Jobs.copy(newSession(), source.getName(), Connector.class.getName())))
        .contains("Write connector", "Scan ");
  }

  @Test
  void aUdfOnPartitionsOrOnRowsInSql() {
    assertThat(
            callsAsWithoutTheGuard(
                () -> {
                  SparkSession spark = newSession();
                  orders().write().partitionBy("day").saveAsTable("sales");
                  try {
                    Jobs.tagged(
                        spark,
                        udf(
                            (UDF1<String, String>) day -> CALLS.incrementAndGet() > 0 ? day : "",
                            DataTypes.StringType));
                  } finally {
                    spark.sql("DROP TABLE sales");
                  }
                }))
        .contains("Scan sales prunes [day: ");
  }

  private String callsAsWithoutTheGuard(Executable code) {
    CALLS.set(0);
    assertThat(guarded().with("planassert.guard", "").check(test(code))).isEmpty();
    int unguarded = CALLS.getAndSet(0);
    String baseline = guarded().accept(test(code));
    assertThat(CALLS.get()).isPositive().isEqualTo(unguarded);
    return baseline;
  }

  /** A V1 source. */
  public static class Inbox implements RelationProvider {
    @Override
    public BaseRelation createRelation(
        SQLContext context, scala.collection.immutable.Map<String, String> options) {
      return new Messages(context);
    }
  }

  private static final class Messages extends BaseRelation implements TableScan {
    private final SQLContext context;

    Messages(SQLContext context) {
      this.context = context;
    }

    @Override
    public SQLContext sqlContext() {
      return context;
    }

    @Override
    public StructType schema() {
      return IDS;
    }

    @Override
    public RDD<Row> buildScan() {
      CALLS.incrementAndGet();
      return JavaSparkContext.fromSparkContext(context.sparkContext())
          .parallelize(Shop.values(2, IDS))
          .rdd();
    }
  }

  /** A V2 source and sink. */
  public static class Connector implements TableProvider {
    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
      return IDS;
    }

    @Override
    public Table getTable(
        StructType schema, Transform[] partitioning, Map<String, String> properties) {
      return new Connected();
    }
  }

  private static final class Connected implements SupportsRead, SupportsWrite {
    @Override
    public String name() {
      return "connector";
    }

    @Override
    @SuppressWarnings("deprecation")
    public StructType schema() {
      return IDS;
    }

    @Override
    public Set<TableCapability> capabilities() {
      return Set.of(TableCapability.BATCH_READ, TableCapability.BATCH_WRITE);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
      CALLS.incrementAndGet();
      return () ->
          new LocalScan() {
            @Override
            public StructType readSchema() {
              return IDS;
            }

            @Override
            public InternalRow[] rows() {
              return new InternalRow[] {new GenericInternalRow(new Object[] {1L})};
            }
          };
    }

    @Override
    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
      CALLS.incrementAndGet();
      return ((SupportsWrite) new NoopDataSource().getTable(CaseInsensitiveStringMap.empty()))
          .newWriteBuilder(info);
    }
  }
}
