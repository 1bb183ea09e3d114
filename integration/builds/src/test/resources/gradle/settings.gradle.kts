pluginManagement {
    repositories {
        mavenCentral()
        mavenLocal { content { includeGroup("io.github.planassert") } }
    }
}
