package io.github.planassert.internal.spark.places;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.plan.Location;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.jspecify.annotations.Nullable;

/** Tags each new node of an analyzed plan with the call that made it. */
public final class Places extends Rule<LogicalPlan> {
  private static final SparkObject TAG =
      SparkObject.create("catalyst.trees.TreeNodeTag", "planassert.place");
  private static final ThreadLocal<@Nullable Statement> STATEMENT = new ThreadLocal<>();

  /** A statement of an SQL file. */
  private record Statement(Location start, String sql) {}

  /**
   * The making of one node. Copies of the node share this object, and the nodes of one call its
   * frames.
   */
  public static final class Made {
    private final String type;
    private final UserFrames call;
    private final Optional<Location> location;
    private final long order = System.nanoTime();

    private Made(String type, UserFrames call, Optional<Location> location) {
      this.type = type;
      this.call = call;
      this.location = location;
    }

    /** Lower for a node that was made earlier. */
    public long order() {
      return order;
    }

    public UserFrames call() {
      return call;
    }

    public Optional<Location> location() {
      return location;
    }
  }

  private final Supplier<Optional<UserFrames>> caller;

  /** The caller is empty while no tags are wanted. */
  public Places(Supplier<Optional<UserFrames>> caller) {
    this.caller = caller;
  }

  /** Analyzes a statement whose nodes belong to the lines of its file. */
  public static <T> T inFile(Location start, String sql, Supplier<T> analysis) {
    STATEMENT.set(new Statement(start, sql));
    try {
      return analysis.get();
    } finally {
      STATEMENT.remove();
    }
  }

  /** Empty if a rule has made the node since, or handed it the tag of another kind of node. */
  public static Optional<Made> of(SparkObject node) {
    return node.find("getTagValue", TAG)
        .map(tag -> tag.as(Made.class))
        .filter(made -> made.type.equals(node.type()));
  }

  public static Optional<Location> locationOf(SparkObject node) {
    return of(node).flatMap(Made::location);
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    SparkObject root = SparkObject.of(plan);
    if (!plan.analyzed()) {
      caller.get().ifPresent(call -> tag(root, call));
    }
    return plan;
  }

  private static void tag(SparkObject node, UserFrames call) {
    // What was analyzed before belongs to an earlier call, even if that one left no tag.
    if (node.flag("analyzed")) {
      return;
    }
    if (node.find("getTagValue", TAG).isEmpty()) {
      node.run("setTagValue", TAG, new Made(node.type(), call, lineOf(node, call)));
    }
    Trees.children(node).forEach(child -> tag(child, call));
  }

  private static Optional<Location> lineOf(SparkObject node, UserFrames call) {
    Statement statement = STATEMENT.get();
    if (statement == null) {
      return call.location();
    }
    SparkObject origin = node.get("origin");
    return origin
        .find("sqlText")
        .filter(sql -> sql.toString().equals(statement.sql()))
        .flatMap(unused -> origin.find("line"))
        .map(
            line ->
                new Location(
                    statement.start().path(),
                    statement.start().line() + line.as(Integer.class) - 1));
  }
}
