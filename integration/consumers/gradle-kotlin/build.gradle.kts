plugins { kotlin("jvm") version "2.4.21" }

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
    maxHeapSize = "1g"
    inputs.files(fileTree("src/test/plans"))
    testLogging.exceptionFormat = org.gradle.api.tasks.testing.logging.TestExceptionFormat.FULL
}

if (hasProperty("forkEach")) tasks.test { forkEvery = 1 }

if (hasProperty("fast")) tasks.test {
    // An archive needs all jars before any folder, and Gradle puts its own jar first.
    val jars = classpath.filter { it.name.endsWith(".jar") }
    classpath = jars + (classpath - jars)
    val worker = gradle.gradleUserHomeDir.resolve("caches/${gradle.gradleVersion}/workerMain/gradle-worker.jar")
    val folder = layout.buildDirectory.dir("fast").get().asFile
    jvmArgs("-XX:TieredStopAtLevel=1", "-XX:CompileThresholdScaling=0.2", "-XX:ReservedCodeCacheSize=256m")
    jvmArgs("-XX:+UseParallelGC", "-XX:MetaspaceSize=256m")
    jvmArgs("-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0")
    listOf("java.lang.invoke", "java.nio", "java.util", "sun.nio.ch", "sun.util.calendar")
        .forEach { jvmArgs("--add-opens=java.base/$it=ALL-UNNAMED") }
    doFirst {
        val path = "$worker${File.pathSeparator}${jars.asPath}"
        val key = (path + javaLauncher.get().metadata.jvmVersion).hashCode()
        val list = folder.apply { mkdirs() }.resolve("$key.list")
        val archive = folder.resolve("$key.jsa")
        if (list.exists() && jars.any { it.lastModified() > archive.lastModified() }) {
            // The JVM cannot read back a class name with spaces, as Kotlin's test names make.
            list.writeText(list.readText().replace(Regex("""(?m)^[^@#\s]+ (?!id:).*\n"""), ""))
            ProcessBuilder("${javaLauncher.get().executablePath}", "-Xshare:dump", "-cp", path,
                "-XX:SharedClassListFile=$list", "-XX:SharedArchiveFile=$archive")
                .redirectErrorStream(true).redirectOutput(folder.resolve("dump.log")).start().waitFor()
        }
        jvmArgs(if (archive.exists()) "-XX:SharedArchiveFile=$archive" else "-XX:DumpLoadedClassList=$list")
    }
}
