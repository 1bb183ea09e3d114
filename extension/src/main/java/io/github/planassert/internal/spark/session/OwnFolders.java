package io.github.planassert.internal.spark.session;

import io.github.planassert.internal.spark.files.Scratch;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The folders that a job cannot do without, and that are ours in the place of its own. */
final class OwnFolders {
  static final Set<String> KEYS =
      Set.of("spark.sql.streaming.checkpointLocation", "spark.checkpoint.dir");

  /** Stands for such a folder until there is a session or a context to have it in. */
  static final String WANTED = "a folder of planassert's";

  private OwnFolders() {}

  /** Those of the settings that want such a folder or have inherited one, moved to this home. */
  static Map<String, String> in(Path home, Map<String, String> settings) {
    Map<String, String> moved = new HashMap<>();
    for (String key : KEYS) {
      String value = settings.getOrDefault(key, "");
      if (value.equals(WANTED) || Scratch.holds(value)) {
        moved.put(key, new org.apache.hadoop.fs.Path(home.resolve(key).toUri()).toString());
      }
    }
    return moved;
  }
}
