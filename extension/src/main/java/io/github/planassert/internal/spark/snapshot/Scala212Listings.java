package io.github.planassert.internal.spark.snapshot;

/** The listings of a catalog as Scala 2.12 spells them, so that the compiler adds bridges. */
interface Scala212Listings {
  scala.collection.Seq<String> listDatabases();

  scala.collection.Seq<String> listDatabases(String pattern);

  scala.collection.Seq<String> listTables(String database);

  scala.collection.Seq<String> listTables(String database, String pattern);

  scala.collection.Seq<String> listViews(String database, String pattern);
}
