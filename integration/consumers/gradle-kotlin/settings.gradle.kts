pluginManagement { repositories { mavenCentral() } }

rootProject.name = "gradle-kotlin"
