package io.github.planassert.benchmarks.work;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Edits to single queries. */
final class SqlPairs {
  private final List<Pair> pairs = new ArrayList<>();
  private Function<String, Form> sink = Form::written;
  private String job = "";
  private String sql = "";

  private SqlPairs() {}

  static List<Pair> all() {
    SqlPairs all = new SqlPairs();
    all.summaries();
    all.joins();
    all.copies();
    all.groups();
    all.windows();
    all.others();
    return all.pairs;
  }

  private void summaries() {
    start(
        "summary",
        Form::collected,
        "SELECT country, sum(amount) total FROM orders GROUP BY country");
    edit("one more measure", "total", "total, sum(tax) taxes");
    edit("sorted", "BY country", "BY country ORDER BY total");
    edit("one day", "orders", "orders WHERE day = 3");
    edit("a filter on status", "orders", "orders WHERE status <> 'state0'");
    edit("a distinct count", "total", "total, count(DISTINCT customer) buyers");
    edit("a median", "sum(amount)", "percentile(amount, 0.5)");
    edit("a UDF on the key", "country, sum", "clean(country), sum", "BY country", "BY 1");
    edit("a field of JSON", "total", "total, max(get_json_object(body, '$.coupon')) coupon");
    edit("a cube", "country, sum", "country, store, sum", "BY country", "BY CUBE(country, store)");
    edit(
        "a repartition first",
        "orders",
        "(SELECT /*+ REPARTITION(8, country) */ country, amount FROM orders)");
    edit("a HAVING", "BY country", "BY country HAVING total > 10");
    edit("from JSON", "orders", "raw_json");
    start(
        "day",
        Form::collected,
        "SELECT page, avg(millis) mean, max(url) last FROM clicks WHERE day = 4 GROUP BY page");
    edit("three days", "day = 4", "day IN (3, 4, 5)");
    edit("pruning lost", "day = 4", "day + 0 * page = 4");
    edit("all days", " WHERE day = 4", "");
    edit("another day", "day = 4", "day = 9");
    edit("a count too", "mean", "mean, count(*) n");
  }

  private void joins() {
    start(
        "revenue",
        Form::written,
        "SELECT segment, sum(amount) total FROM orders JOIN customers USING (customer) GROUP BY segment");
    edit("one more measure", "total", "total, sum(tax) taxes");
    edit(
        "a small lookup",
        "(customer)",
        "(customer) JOIN countries USING (country)",
        "sum(amount)",
        "sum(amount * rate)");
    edit("by city too", "segment, sum", "segment, city, sum", "BY segment", "BY segment, city");
    edit("a left join", "JOIN", "LEFT JOIN");
    edit("sorted", "BY segment", "BY segment ORDER BY total");
    edit("bad rows dropped", "GROUP", "WHERE amount > 0 AND score IS NOT NULL GROUP");
    edit("one status", "GROUP", "WHERE status = 'state1' GROUP");
    edit("joined to clicks", "(customer)", "(customer) JOIN clicks USING (customer)");
    edit(
        "joined to clicks per customer",
        "(customer)",
        "(customer) JOIN (SELECT customer, count(*) n FROM clicks GROUP BY customer) USING (customer)",
        "sum(amount)",
        "sum(amount / n)");
    edit(
        "aggregated first",
        "orders",
        "(SELECT customer, sum(amount) amount FROM orders GROUP BY customer)");
    edit(
        "deduplicated first", "orders", "(SELECT DISTINCT id, customer, amount, note FROM orders)");
    edit("a UDF on the summary", "SELECT segment", "SELECT clean(segment) segment");
    start(
        "lookup",
        Form::written,
        "SELECT /*+ BROADCAST(stores) */ region, sum(amount) total FROM orders JOIN stores USING (store) GROUP BY region");
    edit("sort-merge", "BROADCAST", "MERGE");
    edit("shuffled hash", "BROADCAST", "SHUFFLE_HASH");
    edit("no hint", "/*+ BROADCAST(stores) */", "");
    edit(
        "a column of the lookup",
        "region, sum",
        "region, store_name, sum",
        "BY region",
        "BY region, store_name");
    edit("a full join", "JOIN", "FULL JOIN");
    edit(
        "a range join",
        "GROUP BY region",
        "JOIN bands ON amount >= low AND amount < high GROUP BY region, band");
    edit("a large join", "(store)", "(store) JOIN customers USING (customer)");
    start(
        "enrich",
        Form::written,
        "SELECT id, amount, ts, note, category FROM orders JOIN products USING (product)");
    edit("a price too", "category", "category, amount / price units");
    edit("sort-merge", "SELECT", "SELECT /*+ MERGE(products) */");
    edit(
        "a second lookup",
        "category",
        "category, region",
        "(product)",
        "(product) JOIN stores USING (store)");
    edit(
        "the customer's name",
        "category",
        "category, name",
        "(product)",
        "(product) JOIN customers USING (customer)");
    edit("one category", "(product)", "(product) WHERE category = 'kind3'");
    edit(
        "only buyers who clicked",
        "(product)",
        "(product) WHERE customer IN (SELECT customer FROM clicks)");
    start(
        "wide join",
        Form::written,
        "SELECT id, amount, name FROM orders JOIN customers USING (customer)");
    edit("all columns", "id, amount, name", "*");
    edit("one more number", "amount", "amount, quantity");
    edit("a UDF", "name", "clean(name) name");
    edit("sorted", "(customer)", "(customer) ORDER BY amount");
    edit("a CASE", "amount", "CASE WHEN amount > 500 THEN amount ELSE 0 END large");
  }

  private void copies() {
    start("copy", Form::written, "SELECT id, customer, amount, status, note FROM orders");
    edit("one more number", "amount", "amount, quantity");
    edit("arithmetic", "amount", "round(amount * 1.25, 1) gross");
    edit("sorted", "orders", "orders ORDER BY amount");
    edit("sorted within partitions", "orders", "orders SORT BY customer");
    edit("repartitioned", "SELECT", "SELECT /*+ REPARTITION(8) */");
    edit("distinct", "SELECT", "SELECT DISTINCT");
    edit("a digest", "note", "sha2(note, 256) note");
    edit("a regular expression", "note", "regexp_replace(note, '[0-9]+', '_') note");
    edit("a UDF", "status", "clean(status) status");
    edit("JSON parsed", "note", "note, from_json(body, 'channel string, coupon long') parsed");
    edit("tags exploded", "note", "note, explode(tags) tag");
    edit(
        "as JSON",
        "id, customer, amount, status, note",
        "to_json(struct(id, customer, amount, status, note)) line");
    edit("a lower-case filter", "orders", "orders WHERE lower(status) <> 'test'");
    edit("two more strings", "note", "note, body, tags");
    edit("fewer columns", ", status, note", "");
    start(
        "one status", Form::written, "SELECT id, amount, note FROM orders WHERE status = 'state2'");
    edit("the filter is gone", " WHERE status = 'state2'", "");
    edit("two more", "= 'state2'", "IN ('state1', 'state2', 'state3')");
    edit("another", "state2", "state4");
    edit("through a UDF", "status =", "clean(status) =");
    start(
        "fields",
        Form::written,
        "SELECT id, json_tuple(body, 'channel', 'device', 'coupon') FROM orders WHERE day IN (1, 2, 3)");
    edit("one more field", "'coupon'", "'coupon', 'agent'");
    edit(
        "each parsed by itself",
        "json_tuple(body, 'channel', 'device', 'coupon')",
        "get_json_object(body, '$.channel') a, get_json_object(body, '$.device') b, get_json_object(body, '$.coupon') c, get_json_object(body, '$.agent') d");
    edit("one more column", "id,", "id, store,");
    start("load", Form::written, "SELECT id, store, amount, note FROM raw_csv");
    edit("one more column", "note", "note, country");
    edit("a lookup", "note", "note, region", "raw_csv", "raw_csv JOIN stores USING (store)");
    edit("and JSON", "raw_csv", "raw_csv UNION ALL SELECT id, store, amount, note FROM raw_json");
    edit(
        "distinct with JSON",
        "raw_csv",
        "raw_csv UNION SELECT id, store, amount, note FROM raw_json");
  }

  private void groups() {
    start(
        "per customer",
        Form::written,
        "SELECT customer, sum(amount) total FROM orders GROUP BY customer");
    edit("a count too", "total", "total, count(*) n");
    edit("a list", "sum(amount)", "collect_list(struct(amount, ts, note))");
    edit("a set", "sum(amount)", "collect_set(product)");
    edit("by store", "customer, sum", "store, sum", "BY customer", "BY store");
    edit(
        "by product too",
        "customer, sum",
        "customer, product, sum",
        "BY customer",
        "BY customer, product");
    edit("the top ten", "BY customer", "BY customer ORDER BY total DESC LIMIT 10");
    edit(
        "a self-join for a second measure",
        "SELECT",
        "SELECT * FROM (SELECT",
        "BY customer",
        "BY customer) JOIN (SELECT customer, max(tax) top FROM orders GROUP BY customer) USING (customer)");
    start(
        "visitors",
        Form::written,
        "SELECT day, approx_count_distinct(customer) n FROM clicks GROUP BY day");
    edit("exact", "approx_count_distinct(", "count(DISTINCT ");
    start(
        "exact visitors",
        Form::written,
        "SELECT page, count(DISTINCT customer) n FROM clicks GROUP BY page");
    edit("a second distinct count", " n ", " n, count(DISTINCT url) m ");
    edit("sorted", "BY page", "BY page ORDER BY n");
    start(
        "tags",
        Form::written,
        "SELECT tag, count(*) n FROM orders LATERAL VIEW explode(tags) AS tag GROUP BY tag");
    edit("a sum too", " n ", " n, sum(amount) total ");
    edit("a UDF for each tag", "SELECT tag", "SELECT clean(tag) tag", "BY tag", "BY 1");
  }

  private void windows() {
    start(
        "running",
        Form::written,
        "SELECT id, amount, sum(amount) OVER (PARTITION BY customer ORDER BY ts) run FROM orders");
    edit(
        "a second function",
        " run",
        " run, row_number() OVER (PARTITION BY customer ORDER BY ts) n");
    edit("a second window", " run", " run, rank() OVER (PARTITION BY product ORDER BY amount) n");
    edit("one more number", "id,", "id, quantity,");
    edit("no window", "sum(amount) OVER (PARTITION BY customer ORDER BY ts)", "customer");
    edit("a lookup", "id,", "id, label,", "orders", "orders JOIN countries USING (country)");
    start(
        "best",
        Form::written,
        "SELECT * FROM (SELECT id, store, note, row_number() OVER (PARTITION BY store ORDER BY amount DESC) n FROM orders) WHERE n = 1");
    edit("the group limit is lost", "n = 1", "n - 1 = 0");
    edit("the best three", "n = 1", "n <= 3");
    start("peak", Form::written, "SELECT page, max(millis) top FROM clicks GROUP BY page");
    edit(
        "by a window",
        "page, max(millis)",
        "DISTINCT page, max(millis) OVER (PARTITION BY page)",
        " GROUP BY page",
        "");
  }

  private void others() {
    start("top", Form::written, "SELECT id, amount, note FROM orders ORDER BY amount LIMIT 100");
    edit("no limit", " LIMIT 100", "");
    edit("a larger limit", "100", "500");
    start(
        "union",
        Form::written,
        "SELECT customer FROM orders UNION ALL SELECT customer FROM clicks");
    edit("distinct", " ALL", "");
    start(
        "silent",
        Form::written,
        "SELECT name, email FROM customers c WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.customer = c.customer)");
    edit("one more column", "email", "email, city");
    edit(
        "nor clicks",
        "c.customer)",
        "c.customer) AND NOT EXISTS (SELECT 1 FROM clicks k WHERE k.customer = c.customer)");
    edit("in one day", "c.customer)", "c.customer AND day = 5)");
  }

  private void start(String name, Function<String, Form> action, String query) {
    job = name;
    sink = action;
    sql = query;
  }

  /** The texts are in twos: what the query has, and what takes the place of its first mention. */
  private void edit(String name, String... texts) {
    String edited = sql;
    for (int i = 0; i < texts.length; i += 2) {
      int at = edited.indexOf(texts[i]);
      edited = edited.substring(0, at) + texts[i + 1] + edited.substring(at + texts[i].length());
    }
    pairs.add(new Pair(job + ": " + name, sink.apply(sql), sink.apply(edited)));
  }
}
