package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.Storage;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.places.Places;
import io.github.planassert.internal.spark.sizes.Extent;
import io.github.planassert.internal.spark.sizes.Mark;
import io.github.planassert.internal.spark.sizes.SizedResult;
import io.github.planassert.plan.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What an input is made of, as far as that says which table it stands for.
 *
 * @param views the views around and within it, outermost first
 * @param aliases all names around and within it, outermost first
 * @param stored the one stored table that it reads
 * @param size what the test has given it with {@code Sizes.assume}
 */
record Fixture(
    List<Table> views,
    List<SparkObject> aliases,
    Optional<SparkObject> stored,
    Optional<Extent> size) {
  static Fixture of(Boundary input, CodeUnderTest code) {
    List<SparkObject> chain = new ArrayList<>(input.aliases());
    SparkObject node = input.node();
    chain.add(node);
    boolean isText =
        !Places.of(Boundary.core(node))
            .map(made -> code.ownerOf(made.call()) == CodeUnderTest.Owner.TEST)
            .orElse(false);
    while (Trees.children(node).size() == 1
        && (isText
            || !code.made(Trees.children(node).get(0))
            || Trees.children(node).get(0).is("LeafNode"))) {
      node = Trees.children(node).get(0);
      chain.add(node);
    }
    // A catalog puts an alias around each of its tables.
    List<SparkObject> aliases =
        chain.stream()
            .filter(
                step ->
                    step.is("SubqueryAlias")
                        && !step.string("alias").startsWith("__auto_generated")
                        && (step.get("child").is("View")
                            || step.get("identifier").list("qualifier").isEmpty()))
            .toList();
    return new Fixture(
        aliases.stream()
            .filter(alias -> alias.get("child").is("View"))
            .map(Fixture::tableOf)
            .toList(),
        aliases,
        Optional.of(node).filter(leaf -> Storage.isRelation(leaf) && Tables.of(leaf).isPresent()),
        chain.stream()
            .flatMap(
                step ->
                    SizedResult.of(step)
                        .map(SizedResult::bytes)
                        .or(
                            () ->
                                Mark.on(step)
                                    .map(mark -> Extent.exactly((double) mark.declared().bytes())))
                        .stream())
            .findFirst());
  }

  static Table tableOf(SparkObject alias) {
    return Tables.named(Trees.aliasParts(alias), List.of());
  }

  /**
   * The name that it has if none is declared. An alias may be anything, and a temporary folder's
   * name is none.
   */
  Optional<Table> ownName() {
    return views.stream()
        .reduce((outer, inner) -> inner)
        .or(
            () ->
                stored
                    .flatMap(Tables::of)
                    .filter(table -> Table.steady(table.name()).equals(table.name())));
  }
}
