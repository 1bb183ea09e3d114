pluginManagement {
    repositories {
        mavenCentral()
        mavenLocal { content { includeGroup("io.github.planassert") } }
    }
}

dependencyResolutionManagement {
    repositories {
        mavenCentral()
        mavenLocal { content { includeGroup("io.github.planassert") } }
    }
}

buildCache { local { directory = File(rootDir, "cache") } }

rootProject.name = "gradle-kotlin"
include("lookup", "jobs")
