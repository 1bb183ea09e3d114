rootProject.name = "gradle-without-plugin"

buildCache { local { directory = File(rootDir, "cache") } }
