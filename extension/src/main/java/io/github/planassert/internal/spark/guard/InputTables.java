package io.github.planassert.internal.spark.guard;

import io.github.planassert.internal.spark.bridge.SparkObject;
import io.github.planassert.internal.spark.bridge.Trees;
import io.github.planassert.internal.spark.formats.Tables;
import io.github.planassert.internal.spark.places.UserFrames;
import io.github.planassert.internal.spark.read.RddReader;
import io.github.planassert.plan.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Says which table each input is. */
final class InputTables {
  private final CodeUnderTest code;
  private final InputNames names;
  private final ProductionTables production;
  private final Map<Object, Optional<Table>> matches = new HashMap<>();
  private final Map<List<String>, Table> behindRdds = new HashMap<>();
  private final Set<String> listed = new HashSet<>();
  private final Map<String, String> notes = new TreeMap<>();

  InputTables(CodeUnderTest code, ProductionTables production) {
    this.code = code;
    this.production = production;
    names = new InputNames(code);
  }

  /** For the report: what each name from the code stands for. */
  Map<String, String> notes() {
    return Map.copyOf(notes);
  }

  /** The names of those that the code has made from a list. */
  Set<String> listed() {
    return Set.copyOf(listed);
  }

  /** By a declared name, then by columns, then by its own name, then by the code's. */
  IdentityHashMap<Boundary, Table> of(List<Boundary> inputs) {
    IdentityHashMap<Boundary, Table> tables = new IdentityHashMap<>();
    IdentityHashMap<Boundary, Table> ownNames = new IdentityHashMap<>();
    for (Boundary input : inputs) {
      Fixture fixture = Fixture.of(input, code);
      fixture.ownName().or(() -> behindRdd(input)).ifPresent(table -> ownNames.put(input, table));
      declaredAlias(fixture)
          .map(Fixture::tableOf)
          .or(
              () ->
                  fixture
                      .stored()
                      .flatMap(Tables::of)
                      .filter(table -> production.sizeOf(table).isPresent()))
          .or(() -> fixture.ownName().filter(table -> production.definitionOf(table).isPresent()))
          .ifPresent(table -> tables.put(input, table));
    }
    // All are counted, so that giving one a name does not renumber the others.
    IdentityHashMap<Boundary, String> codeNames = names.of(inputs);
    codeNames.keySet().removeIf(input -> tables.containsKey(input) || ownNames.containsKey(input));
    codeNames.forEach(
        (input, name) -> ownNames.put(input, new Table(name, List.of(name), List.of())));
    ownNames.forEach(
        (input, table) ->
            production.sizeOf(table).ifPresent(unused -> tables.putIfAbsent(input, table)));
    List<Boundary> open =
        inputs.stream().filter(input -> input.isInput() && !tables.containsKey(input)).toList();
    Map<Table, Set<Table>> claimants = new HashMap<>();
    tables
        .values()
        .forEach(
            table ->
                production
                    .definitionOf(table)
                    .ifPresent(
                        own ->
                            claimants
                                .computeIfAbsent(
                                    ProductionTables.tableOf(own), unused -> new HashSet<>())
                                .add(table)));
    open.forEach(
        input ->
            matchOf(input, ownNames.get(input))
                .ifPresent(
                    table ->
                        claimants
                            .computeIfAbsent(table, unused -> new HashSet<>())
                            .add(ownNames.get(input))));
    for (Boundary input : inputs) {
      Table own = ownNames.get(input);
      if (own != null && !tables.containsKey(input)) {
        Optional<Table> match =
            matchOf(input, own)
                .filter(
                    table ->
                        input.isInput() && claimants.getOrDefault(table, Set.of()).size() == 1);
        tables.put(input, match.orElse(own));
        match.ifPresent(
            table ->
                notes.putIfAbsent(
                    own.name(), "is taken for " + table.name() + ", which has all its columns"));
      }
      if (codeNames.containsKey(input) && Objects.equals(tables.get(input), own)) {
        if (!input.isInput() && input.node().is("LocalRelation")) {
          listed.add(codeNames.get(input));
        }
        notes.putIfAbsent(
            codeNames.get(input),
            "has the columns "
                + String.join(", ", input.columns())
                + names
                    .callOf(input)
                    .location()
                    .map(place -> ", and is read at " + place)
                    .orElse(""));
      }
    }
    return tables;
  }

  Optional<SparkObject> declaredAlias(Fixture fixture) {
    return fixture.aliases().stream()
        .filter(
            alias ->
                production
                    .sizeOf(Fixture.tableOf(alias))
                    .filter(size -> !size.isPattern() || alias.get("child").is("View"))
                    .isPresent())
        .findFirst();
  }

  private Optional<Table> matchOf(Boundary input, @Nullable Table own) {
    return matches.computeIfAbsent(
        input.identity(),
        unused -> production.withColumns(input.columns(), own == null ? "" : own.name()));
  }

  void noteRdd(UserFrames call, @Nullable Table table) {
    behindRdds.compute(call.texts(), (unused, earlier) -> table);
  }

  /** The table whose rows the code has turned into an RDD, mapped, and turned back. */
  private Optional<Table> behindRdd(Boundary input) {
    SparkObject rdd =
        input.isInput() ? null : Trees.leaves(input.node()).get(0).probe("rdd").orElse(null);
    while (rdd != null && !rdd.is("SQLExecutionRDD")) {
      List<SparkObject> inputs = rdd.list("dependencies");
      rdd =
          inputs.size() == 1 && inputs.get(0).is("OneToOneDependency")
              ? inputs.get(0).get("rdd")
              : null;
    }
    return Optional.ofNullable(rdd).map(last -> behindRdds.get(RddReader.callOf(last).texts()));
  }
}
