package com.example;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

/** Writes down what a test sees of its JVM. */
class ProbeTest {
  @Test
  void looks_around(TestInfo test) throws Exception {
    Properties seen = new Properties();
    for (String name : List.of("/", "/error", "/junit-platform.properties")) {
      seen.put(name, "" + getClass().getResource(name));
    }
    seen.put("classPath", System.getProperty("java.class.path"));
    seen.put("heap", "" + Runtime.getRuntime().maxMemory());
    seen.put("collector", ManagementFactory.getGarbageCollectorMXBeans().get(0).getName());
    seen.put("agents", "" + ManagementFactory.getRuntimeMXBean().getInputArguments().stream().filter(flag -> flag.contains("agent")).toList());
    seen.put("open", "" + Object.class.getModule().isOpen("sun.nio.ch", getClass().getModule()));
    seen.put("tier", ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).getVMOption("TieredStopAtLevel").getValue());
    seen.put("name", test.getDisplayName());
    seen.put("greeting", greeting());
    seen.put("extension", System.getProperty("extension", "off"));
    seen.put("said", System.getProperty("said", ""));
    try (var file = Files.newOutputStream(Path.of("seen.properties"))) {
      seen.store(file, null);
    }
  }

  String greeting() {
    return "plain";
  }
}
