package com.acme.shop;

import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** Jobs on RDDs. */
public final class Rdds {
  private Rdds() {}

  /** Starts a context, and never a session. */
  public static long onItsOwn() {
    try (JavaSparkContext context =
        new JavaSparkContext(
            new SparkConf()
                .setMaster("local[1]")
                .setAppName("rdds")
                .set("spark.ui.enabled", "false"))) {
      JavaPairRDD<Integer, Integer> pairs =
          context.parallelize(List.of(1, 2)).keyBy(number -> number);
      return Commit.edited()
          ? pairs.groupByKey().count() // groups
          : pairs.reduceByKey(Integer::sum).count();
    }
  }

  public static JavaPairRDD<Integer, Integer> sorted(JavaRDD<Integer> numbers) {
    return numbers.keyBy(number -> number).reduceByKey(Integer::sum).sortByKey();
  }

  public static long byKey(JavaPairRDD<Integer, Integer> one, JavaPairRDD<Integer, Integer> other) {
    long joined = one.join(other).count();
    long grouped = one.mapValues(value -> value).groupByKey().count();
    return joined + grouped + other.reduceByKey(Integer::sum).join(one).distinct().count();
  }

  public static JavaRDD<Integer> spread(JavaRDD<Integer> numbers) {
    return numbers.repartition(Commit.edited() ? 1 : 8); // spreads
  }

  public static long readsTwice(JavaRDD<Integer> numbers) {
    JavaRDD<Integer> unique = numbers.distinct();
    if (!Commit.edited()) {
      unique.cache();
    }
    return unique.count() + unique.take(9).size();
  }
}
