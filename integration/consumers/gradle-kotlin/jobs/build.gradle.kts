plugins {
    java
    id("io.github.planassert") version "0.1.0-SNAPSHOT"
}

dependencies {
    implementation("org.apache.spark:spark-sql_2.13:4.3.0")
    testImplementation("org.junit.jupiter:junit-jupiter:5.14.5")
    testImplementation("io.github.planassert:planassert:0.1.0-SNAPSHOT")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

planassert { guard = "com.example" }

val integration = sourceSets.create("integration") {
    compileClasspath += sourceSets.main.get().output + configurations.testCompileClasspath.get()
    runtimeClasspath += sourceSets.main.get().output + configurations.testRuntimeClasspath.get()
}
val integrationTest = tasks.register<Test>("integrationTest") {
    testClassesDirs = integration.output.classesDirs
    classpath = integration.runtimeClasspath
}
tasks.check { dependsOn(integrationTest) }

tasks.withType<Test>().configureEach {
    useJUnitPlatform()
    jvmArgs("-XX:+UseSerialGC", "-Dusers.flag=kept")
}
