package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.bridge.Scala;
import io.github.planassert.internal.spark.bridge.Sessions;
import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.files.CatalogContents;
import io.github.planassert.internal.spark.files.FixtureFiles;
import io.github.planassert.internal.spark.sizes.SizeRules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/** Gives a new session its own copy of the tables, views and caches of its parent. */
final class Fixtures {

  private final FixtureFiles files;
  private final SparkSession session;
  private final Rebinder plans;

  Fixtures(FixtureFiles files, SparkSession session) {
    this.files = files;
    this.session = session;
    this.plans = new Rebinder(files, session);
  }

  void copyFrom(SparkSession parent, Optional<CatalogContents> tables) {
    Sessions.active(
        session,
        () -> {
          SparkObject parentState = Sessions.sharedState(parent);
          tables.ifPresent(
              contents ->
                  contents.createIn(
                      Sessions.sharedState(session).get("externalCatalog"), files::copy));
          copyCurrentNamespace(parent);
          copyVariables(parent);
          rebindTemporaryViews();
          parentState.field("globalTempViewManager").ifPresent(this::copyGlobalViews);
          copyCaches(parent);
          return session;
        });
  }

  /** Spark 3.5 has no SQL variables. */
  private void copyVariables(SparkSession parent) {
    Sessions.state(parent)
        .get("catalogManager")
        .probe("tempVariableManager")
        .flatMap(manager -> manager.field("variables"))
        .ifPresent(
            variables -> {
              SparkObject own =
                  Sessions.state(session)
                      .get("catalogManager")
                      .get("tempVariableManager")
                      .field("variables")
                      .orElseThrow();
              variables
                  .elements()
                  .forEach(entry -> own.run("update", entry.get("_1"), entry.get("_2")));
            });
  }

  /** Spark carries over the current database, but not the current catalog. */
  private void copyCurrentNamespace(SparkSession parent) {
    SparkObject from = Sessions.state(parent).get("catalogManager");
    SparkObject to = Sessions.state(session).get("catalogManager");
    String catalog = from.get("currentCatalog").string("name");
    if (!catalog.equals("spark_catalog")) {
      to.run("setCurrentCatalog", catalog);
      if (!from.list("currentNamespace").isEmpty()) {
        to.run("setCurrentNamespace", from.get("currentNamespace"));
      }
    }
  }

  private void rebindTemporaryViews() {
    SparkObject catalog = Sessions.state(session).get("catalog");
    for (SparkObject name : catalog.list("getTempViewNames")) {
      catalog.run("createTempView", name, rebindView(catalog.get("getRawTempView", name)), true);
    }
  }

  private void copyGlobalViews(SparkObject from) {
    SparkObject to = Sessions.sharedState(session).get("globalTempViewManager");
    from.list("listViewNames", "*")
        .forEach(name -> to.run("create", name, rebindView(from.get("get", name)), true));
  }

  /** Without its caches, a test would see other plans than the class that it belongs to. */
  private void copyCaches(SparkSession parent) {
    List<SparkObject> oldestFirst = new ArrayList<>(Sessions.caches(parent));
    Collections.reverse(oldestFirst);
    for (SparkObject cache : oldestFirst) {
      SparkObject builder = cache.get("cachedRepresentation").get("cacheBuilder");
      SparkObject rows =
          SparkObject.module(SparkObject.classic("Dataset"))
              .get(
                  "ofRows",
                  session,
                  plans.rebind(SizeRules.withoutDeclarations(cache.get("plan"))));
      Sessions.sharedState(session)
          .get("cacheManager")
          .run(
              "cacheQuery",
              rows,
              Scala.option(builder.find("tableName").orElse(null)),
              builder.get("storageLevel"));
      if (!parent.sparkContext().isStopped() && Sessions.isFilled(builder)) {
        rows.run("count");
      }
    }
  }

  /** A view made from a Dataset holds a plan, which reads the parent's files in its session. */
  private SparkObject rebindView(SparkObject view) {
    return view.find("plan")
        .map(plan -> view.copy(Map.of("plan", Scala.option(plans.rebind(plan)))))
        .orElse(view);
  }
}
