package io.github.planassert.internal.spark.formats;

import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.files.CatalogContents;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * One session's turn with the embedded Hive metastore. Hive keeps its connection in static fields,
 * so a JVM has one. It holds the tables of the newest session, while those of older ones are set
 * aside. Only entries come and go here, never files.
 */
public final class HiveMetastore {
  private static final Deque<HiveMetastore> TURNS = new ArrayDeque<>();

  private final SparkObject catalog;
  private @Nullable CatalogContents setAside;

  private HiveMetastore(SparkSession session) {
    catalog = Sessions.sharedState(session).get("externalCatalog").get("unwrapped");
  }

  /** Gives the session an empty metastore. */
  public static synchronized HiveMetastore begin(SparkSession session) {
    HiveMetastore previous = TURNS.peek();
    if (previous != null) {
      previous.setAside = previous.contents();
      previous.forgetAll();
    }
    try {
      TURNS.push(new HiveMetastore(session));
    } finally {
      resumeNewest(previous);
    }
    return TURNS.element();
  }

  public CatalogContents contents() {
    return setAside != null ? setAside : CatalogContents.of(catalog);
  }

  public void end() {
    synchronized (HiveMetastore.class) {
      boolean newest = TURNS.peek() == this;
      TURNS.remove(this);
      if (newest) {
        forgetAll();
        resumeNewest(TURNS.peek());
      }
    }
  }

  /** Puts back the entries of the turn, if no newer one has begun. */
  private static void resumeNewest(@Nullable HiveMetastore turn) {
    if (turn != null && turn == TURNS.peek()) {
      turn.contents().createIn(turn.catalog, UnaryOperator.identity());
      turn.setAside = null;
    }
  }

  /**
   * Goes to Hive's store of entries, which has no code for files. Its DROP would delete folders.
   */
  private void forgetAll() {
    SparkObject store = SparkObject.create("org.apache.hadoop.hive.metastore.ObjectStore");
    store.run("setConf", catalog.get("client").get("conf"));
    try {
      for (SparkObject database : store.list("getAllDatabases")) {
        for (SparkObject table : store.list("getAllTables", database)) {
          store.run(
              "dropPartitions",
              database,
              table,
              store.get("listPartitionNames", database, table, (short) -1));
          store.run("dropTable", database, table);
        }
        store
            .list("getFunctions", database, "*")
            .forEach(function -> store.run("dropFunction", database, function));
        store.run("dropDatabase", database);
      }
    } finally {
      store.run("shutdown");
    }
  }
}
