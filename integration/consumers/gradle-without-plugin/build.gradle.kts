plugins { java }

repositories {
    mavenCentral()
    mavenLocal { content { includeGroup("io.github.planassert") } }
}

dependencies {
    implementation("org.apache.spark:spark-sql_2.13:4.3.0")
    testImplementation("org.junit.jupiter:junit-jupiter:5.14.5")
    testImplementation("io.github.planassert:planassert:0.1.0-SNAPSHOT")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

tasks.test {
    useJUnitPlatform()
    val mode = providers.environmentVariable("PLANASSERT_BASELINES").getOrElse("check")
    systemProperty("planassert.baselines", mode)
    inputs.files(fileTree("src/test/plans"))
    outputs.dir(layout.buildDirectory.dir("planassert"))
    outputs.upToDateWhen { mode == "check" }
    outputs.cacheIf { mode == "check" }
    testLogging.exceptionFormat = org.gradle.api.tasks.testing.logging.TestExceptionFormat.FULL
}
