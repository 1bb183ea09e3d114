package io.github.planassert.internal.hazard;

import io.github.planassert.internal.diagnosis.Finding;
import io.github.planassert.internal.diagnosis.Volumes;
import io.github.planassert.plan.Hazard;
import io.github.planassert.plan.Scan;
import java.util.List;

/** JSON or CSV that is read through once more to find its schema. */
final class SchemaInference {
  private SchemaInference() {}

  static void find(Scan scan, List<Finding> findings) {
    if (scan.reading().infersSchema() && Volumes.isLarge(scan)) {
      findings.add(
          Finding.at(
              scan.location(),
              Hazard.SCHEMA_INFERENCE,
              scan.name(),
              scan,
              "Spark reads all of "
                  + scan.name()
                  + " once more, only to find its columns and their types",
              "giving the reader a schema(...)"));
    }
  }
}
