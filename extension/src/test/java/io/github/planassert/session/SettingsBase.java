package io.github.planassert.session;

import io.github.planassert.SparkLocal;

@SparkLocal(
    autoBroadcastJoinThreshold = "1MB",
    shufflePartitions = 3,
    conf = "spark.sql.cbo.enabled = true")
abstract class SettingsBase {}
