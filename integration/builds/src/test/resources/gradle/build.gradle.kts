plugins {
    java
    id("io.github.planassert") version "0.1.0-SNAPSHOT"
}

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

tasks.test { useJUnitPlatform() }
