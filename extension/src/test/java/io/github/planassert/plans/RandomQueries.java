package io.github.planassert.plans;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Seeded SQL over the tables of {@link OracleTest}. */
final class RandomQueries {
  /**
   * A column of each table.
   *
   * @param beyond a value above all that the column holds, or null if it has no order
   */
  record Field(String name, String definition, String beyond) {}

  static final List<Field> FIELDS =
      List.of(
          new Field("k", "int(id % 7)", "99"),
          new Field("tiny", "tinyint(id % 5)", "99Y"),
          new Field("big", "id", "9999L"),
          new Field("f", "float(id / 4)", "float(999)"),
          new Field("d", "id / 8", "999D"),
          new Field("money", "CAST(id / 4 AS DECIMAL(9, 2))", "999.5"),
          new Field("huge", "CAST(id AS DECIMAL(30, 2))", "9999.5"),
          new Field("s", "concat('a', id % 9)", "'z'"),
          new Field("flag", "id < 0", "true"),
          new Field("day", "date_add(DATE '2020-01-01', int(id))", "DATE '2030-01-01'"),
          new Field("at", "timestamp_seconds(id)", "TIMESTAMP '2030-01-01 00:00:00'"),
          new Field(
              "wall",
              "CAST(timestamp_seconds(id) AS TIMESTAMP_NTZ)",
              "TIMESTAMP_NTZ '2030-01-01 00:00:00'"),
          new Field("bytes", "binary(concat('a', id))", "X'7A'"),
          new Field("st", "named_struct('a', id, 'b', id / 2)", null),
          new Field("arr", "array(int(id % 3), 5)", null),
          new Field("m", "map('x', id)", null));

  private static final List<String> FLAT = List.of("in_parquet", "in_orc");
  private static final List<String> TABLES =
      List.of("in_parquet", "in_orc", "by_key", "bucketed", "cached");

  /** One scan, whose filter keeps no row. */
  record Lookup(String table, String filtered, List<String> selected, String sql) {}

  private final Random random;
  private final boolean variants;

  RandomQueries(long seed, boolean variants) {
    this.random = new Random(seed);
    this.variants = variants;
  }

  Lookup lookup() {
    String table = pick(FLAT);
    Field field =
        random.nextInt(8) == 0
            ? new Field("st.a", "", "9999L")
            : pick(FIELDS.stream().filter(any -> any.beyond() != null).toList());
    String filter =
        pick(
            field.name().equals("s") && random.nextBoolean()
                ? List.of("# LIKE 'z%'", "upper(#) = @", "length(#) > 9")
                : List.of(
                    "# = @",
                    "# > @",
                    "# >= @",
                    "# <=> @",
                    "# IN (@)",
                    "NOT # < @",
                    "# = @ OR # > @",
                    "# IS NULL",
                    "string(#) = 'none'",
                    "# = @ OR abs(big) < 0",
                    "coalesce(#, @) > @"));
    List<String> columns = new ArrayList<>(List.of("st.b"));
    FIELDS.forEach(any -> columns.add(any.name()));
    if (variants && table.equals("in_parquet")) {
      columns.add("v");
    }
    columns.removeAll(List.of("st", field.name()));
    Collections.shuffle(columns, random);
    List<String> selected = List.copyOf(columns.subList(0, 2));
    return new Lookup(
        table,
        field.name(),
        selected,
        "SELECT "
            + String.join(", ", selected)
            + " FROM "
            + table
            + " WHERE "
            + filter.replace("#", field.name()).replace("@", field.beyond()));
  }

  /** A query with the columns k (INT) and d (DOUBLE). */
  String tree(int depth) {
    if (depth == 0) {
      return pick(List.of(
              "SELECT k, d FROM #",
              "SELECT k, st.b AS d FROM # WHERE k < 5",
              "SELECT explode(arr) AS k, double(money) AS d FROM # WHERE s > 'a1'",
              "SELECT int(m['x']) AS k, double(f) AS d FROM # WHERE day > DATE '2020-01-05'"))
          .replace("#", pick(TABLES));
    }
    String shape =
        pick(
            List.of(
                "SELECT k, sum(d) AS d FROM (#) GROUP BY k",
                "SELECT int(count(*)) AS k, d FROM (#) GROUP BY "
                    + pick(List.of("ROLLUP(d)", "CUBE(k, d)", "GROUPING SETS ((d), (k))")),
                "SELECT int(count(DISTINCT k)) AS k, sum(DISTINCT d) AS d FROM (#)",
                "SELECT DISTINCT k, d FROM (#)",
                "SELECT k, max(d) OVER ("
                    + pick(List.of("PARTITION BY k", "PARTITION BY d ORDER BY k", "ORDER BY d"))
                    + ") AS d FROM (#)",
                "SELECT /*+ "
                    + pick(
                        List.of("REPARTITION(2, k)", "REPARTITION(2)", "COALESCE(1)", "REBALANCE"))
                    + " */ k, d FROM (#)",
                "SELECT * FROM (#) "
                    + pick(List.of("UNION", "UNION ALL", "EXCEPT", "EXCEPT ALL", "INTERSECT"))
                    + " SELECT * FROM (@)",
                "SELECT /*+ "
                    + pick(List.of("MERGE", "BROADCAST", "SHUFFLE_HASH"))
                    + "(b) */ a.k, b.d FROM (#) a "
                    + pick(List.of("", "LEFT", "FULL"))
                    + " JOIN (@) b ON a."
                    + pick(List.of("k = b.k", "d = b.d")),
                "SELECT * FROM (#) a WHERE "
                    + pick(
                        List.of(
                            "k IN (SELECT k FROM (@))",
                            "k NOT IN (SELECT k FROM (@))",
                            "EXISTS (SELECT 1 FROM (@) b WHERE a.d = b.d)",
                            "d > (SELECT min(d) FROM (@))")),
                "SELECT * FROM (WITH c AS (#) SELECT a.k, b.d FROM c a JOIN c b USING (k) WHERE a.d > b.d)",
                "SELECT explode(array(k, k + 1)) AS k, d FROM (#) WHERE d > 1"));
    return shape.replace("#", tree(depth - 1)).replace("@", tree(random.nextInt(depth)));
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
