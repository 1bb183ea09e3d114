package com.acme.shop;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sum;

import java.util.function.Function;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Jobs on orders (id, day, amount) and stores (id, name). */
public enum Pipeline {
  LOOKUP {
    @Override
    Dataset<Row> build(Dataset<Row> orders, Dataset<Row> stores) {
      return orders.join(broadcast(stores), "id");
    }
  },
  PLAIN_JOIN {
    @Override
    Dataset<Row> build(Dataset<Row> orders, Dataset<Row> stores) {
      return stores.join(orders.where("day = 'd1'"), "id").select("name", "amount");
    }
  },
  NAMES_EVERY_COLUMN {
    @Override
    Dataset<Row> build(Dataset<Row> orders, Dataset<Row> stores) {
      return orders.select("id", "day", "amount").join(stores.select("id", "name"), "id");
    }
  },
  STAR {
    @Override
    Dataset<Row> build(Dataset<Row> orders, Dataset<Row> stores) {
      return orders
          .select(col("*"), lit(1).as("one"))
          .join(stores.selectExpr("*"), new String[] {"id"}, "left");
    }
  },
  TOTALS {
    @Override
    Dataset<Row> build(Dataset<Row> orders, Dataset<Row> stores) {
      return orders
          .where("amount > 1")
          .groupBy("id", "day")
          .agg(sum("amount").as("total"), count("*").as("sales"))
          .join(stores.select("id"), new String[] {"id"}, "semi");
    }
  },
  DISTINCT {
    @Override
    Dataset<Row> build(Dataset<Row> orders, Dataset<Row> stores) {
      return orders.distinct().join(stores.dropDuplicates("id"), "id");
    }
  },
  DROPS {
    @Override
    Dataset<Row> build(Dataset<Row> orders, Dataset<Row> stores) {
      return orders
          .drop("amount")
          .withColumn("place", expr("row_number() OVER (PARTITION BY id ORDER BY day)"))
          .join(stores, "id");
    }
  },
  LAMBDA {
    @Override
    Dataset<Row> build(Dataset<Row> orders, Dataset<Row> stores) {
      return orders
          .filter((FilterFunction<Row>) row -> row.<Long>getAs("id") > 0)
          .select("id")
          .union(stores.select("id"));
    }
  },
  SELF_JOIN {
    @Override
    Dataset<Row> build(Dataset<Row> orders, Dataset<Row> stores) {
      return orders
          .join(orders.groupBy("id").agg(sum("amount").as("total")), "id")
          .except(orders.join(stores.select(col("id"), col("id").as("total")), "id"));
    }
  },
  CACHES {
    @Override
    Dataset<Row> build(Dataset<Row> orders, Dataset<Row> stores) {
      Dataset<Row> totals = orders.groupBy("id").agg(sum("amount").as("total")).cache();
      long stocked = totals.count();
      return totals.where("total > " + stocked).join(stores, "id");
    }
  },
  CHECKPOINT {
    @Override
    Dataset<Row> build(Dataset<Row> orders, Dataset<Row> stores) {
      return orders.where("amount > 0").localCheckpoint().join(stores, "id").orderBy("day");
    }
  },
  FETCHED_KEYS {
    @Override
    Dataset<Row> build(Dataset<Row> orders, Dataset<Row> stores) {
      Object[] keys = stores.select("id").collectAsList().stream().map(row -> row.get(0)).toArray();
      return orders.where(col("id").isin(keys)).groupBy("day").count();
    }
  };

  abstract Dataset<Row> build(Dataset<Row> orders, Dataset<Row> stores);

  public Dataset<Row> of(Dataset<Row> orders, Dataset<Row> stores) {
    return build(orders, stores);
  }

  public Dataset<Row> ofViews(SparkSession spark) {
    return build(spark.table("orders"), spark.table("stores"));
  }

  public Dataset<Row> ofReader(Function<String, Dataset<Row>> reader) {
    return build(reader.apply("orders"), reader.apply("stores"));
  }
}
