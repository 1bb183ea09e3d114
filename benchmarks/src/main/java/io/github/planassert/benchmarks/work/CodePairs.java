package io.github.planassert.benchmarks.work;

import static io.github.planassert.benchmarks.work.Form.collected;
import static io.github.planassert.benchmarks.work.Form.save;
import static io.github.planassert.benchmarks.work.Form.written;
import static org.apache.spark.sql.functions.col;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapGroupsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import scala.Tuple2;

/** Edits to jobs of several actions, with caches, lambdas and RDDs. */
final class CodePairs {
  private static final String JOINED =
      "SELECT id, amount, segment, city FROM orders JOIN customers USING (customer)";
  private static final String NARROW = "SELECT id, store, amount, note FROM orders";

  private CodePairs() {}

  /** The UDF that the pairs call. */
  static void register(SparkSession spark) {
    spark
        .udf()
        .register(
            "clean",
            (UDF1<String, String>) text -> text.strip().replace('_', ' '),
            DataTypes.StringType);
  }

  static List<Pair> all() {
    List<Pair> pairs = new ArrayList<>(actions());
    pairs.addAll(caches());
    pairs.addAll(lambdas());
    pairs.addAll(rdds());
    return pairs;
  }

  private static List<Pair> actions() {
    Form joined = written(JOINED);
    Form narrow = written(NARROW);
    return List.of(
        new Pair("actions: a count of the join", joined, joined.then(counted(JOINED))),
        new Pair("actions: a count is removed", joined.then(counted(JOINED)), joined),
        new Pair(
            "actions: a small output", joined, joined.then(written("SELECT * FROM countries"))),
        new Pair(
            "actions: a look at the input",
            joined,
            joined.then(collected("SELECT * FROM orders LIMIT 20"))),
        new Pair(
            "actions: a count of a lookup",
            narrow,
            narrow.then(counted("SELECT * FROM stores WHERE region = 'region1'"))),
        new Pair(
            "actions: a count of the input", joined, joined.then(counted("SELECT * FROM orders"))),
        new Pair(
            "actions: a second large output",
            narrow,
            narrow.then(written("SELECT click, page, url FROM clicks"))),
        new Pair(
            "actions: a check for duplicates",
            narrow,
            narrow.then(counted("SELECT DISTINCT note FROM orders"))),
        new Pair(
            "actions: a day's summary",
            narrow,
            narrow.then(
                collected("SELECT store, sum(amount) FROM orders WHERE day = 1 GROUP BY store"))),
        new Pair(
            "actions: a limit becomes a collect",
            collected("SELECT * FROM customers LIMIT 20"),
            collected("SELECT * FROM customers")));
  }

  private static List<Pair> caches() {
    String totals = "SELECT segment, city, sum(amount) amount FROM (" + JOINED + ") GROUP BY 1, 2";
    String exploded = "SELECT id, amount, note, explode(tags) tag FROM orders";
    return List.of(
        new Pair("caches: lost on a summary", twice(totals, true), twice(totals, false)),
        new Pair("caches: lost on a join", twice(JOINED, true), twice(JOINED, false)),
        new Pair("caches: added to a summary", twice(totals, false), twice(totals, true)),
        new Pair("caches: added to a scan", twice(NARROW, false), twice(NARROW, true)),
        new Pair("caches: added to exploded rows", twice(exploded, false), twice(exploded, true)),
        new Pair("caches: removed from a scan", twice(NARROW, true), twice(NARROW, false)),
        new Pair("caches: read once", written(NARROW), changed("cached", NARROW, Dataset::cache)));
  }

  private static List<Pair> lambdas() {
    String amounts = "SELECT store, amount FROM orders";
    return List.of(
        new Pair(
            "lambdas: a typed filter",
            changed("filtered", NARROW, rows -> rows.where("amount > 9")),
            changed(
                "typed filter",
                NARROW,
                rows -> rows.filter((FilterFunction<Row>) row -> row.getDouble(2) > 9))),
        new Pair(
            "lambdas: a map for one column",
            written("SELECT note FROM orders"),
            changed(
                "mapped",
                "SELECT * FROM orders",
                rows ->
                    rows.map(
                        (MapFunction<Row, String>) row -> row.getAs("note"), Encoders.STRING()))),
        new Pair(
            "lambdas: a map to text",
            written(NARROW),
            changed(
                "to text",
                NARROW,
                rows ->
                    rows.map(
                        (MapFunction<Row, String>) row -> row.getString(3), Encoders.STRING()))),
        new Pair(
            "lambdas: mapGroups for a count",
            changed("grouped", amounts, rows -> rows.groupBy("store").count()),
            changed(
                "mapGroups",
                amounts,
                rows ->
                    rows.groupByKey(
                            (MapFunction<Row, Integer>) row -> row.getInt(0), Encoders.INT())
                        .mapGroups(
                            (MapGroupsFunction<Integer, Row, Integer>) (store, group) -> store,
                            Encoders.INT()))),
        new Pair(
            "lambdas: dropDuplicates",
            written(NARROW),
            changed("deduplicated", NARROW, rows -> rows.dropDuplicates("id"))),
        new Pair(
            "lambdas: a renamed column",
            written(NARROW),
            changed(
                "renamed",
                NARROW,
                rows -> rows.withColumn("net", col("amount").multiply(0.8)).drop("amount"))));
  }

  private static List<Pair> rdds() {
    Form reduced = onRdd("reduced", pairs -> pairs.reduceByKey(Double::sum));
    return List.of(
        new Pair(
            "RDDs: groupByKey",
            reduced,
            onRdd(
                "grouped",
                pairs -> pairs.groupByKey().mapValues(values -> values.iterator().next()))),
        new Pair(
            "RDDs: a repartition",
            reduced,
            onRdd("spread", pairs -> pairs.repartition(8).reduceByKey(Double::sum))),
        new Pair(
            "RDDs: mapValues",
            reduced,
            onRdd("halved", pairs -> pairs.reduceByKey(Double::sum).mapValues(sum -> sum / 2))),
        new Pair(
            "RDDs: the totals are sorted",
            reduced,
            onRdd("sorted", pairs -> pairs.reduceByKey(Double::sum).sortByKey())),
        new Pair(
            "RDDs: in place of SQL",
            collected("SELECT store, sum(amount) FROM orders GROUP BY store"),
            reduced));
  }

  private static Form counted(String sql) {
    return new Form("count " + sql, (spark, folder) -> spark.sql(sql).count());
  }

  private static Form changed(String name, String sql, Function<Dataset<Row>, Dataset<?>> change) {
    return new Form(
        name + " " + sql, (spark, folder) -> save(change.apply(spark.sql(sql)), folder + "/out"));
  }

  private static Form twice(String sql, boolean cached) {
    return new Form(
        (cached ? "twice, cached " : "twice ") + sql,
        (spark, folder) -> {
          Dataset<Row> rows = cached ? spark.sql(sql).cache() : spark.sql(sql);
          save(rows, folder + "/out");
          rows.groupBy().sum("amount").collectAsList();
        });
  }

  private static Form onRdd(String name, UnaryOperator<JavaPairRDD<Integer, Double>> steps) {
    return new Form(
        "RDD " + name,
        (spark, folder) ->
            steps
                .apply(
                    spark
                        .sql("SELECT store, amount FROM orders")
                        .javaRDD()
                        .mapToPair(row -> new Tuple2<>(row.getInt(0), row.getDouble(1))))
                .count());
  }
}
