package io.replan.local;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

/** The child JVM's memory limits, as JVM sizes such as {@code 4g}. */
record Memory(String heap, String direct) {
  Memory {
    for (String size : List.of(heap, direct)) {
      if (!size.matches("[1-9]\\d*[mMgG]")) {
        throw new IllegalArgumentException(
            "'" + size + "' is not a memory size; write it like 512m or 4g");
      }
    }
  }

  static Memory forThisMachine() {
    long bytes =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    return forMachine(bytes >> 20);
  }

  /** A sixth of the machine as heap (1 to 4 GB) and a third as direct memory (2 to 8 GB). */
  static Memory forMachine(long megabytes) {
    long heap = Math.max(1024, Math.min(4096, megabytes / 6));
    return new Memory(heap + "m", 2 * heap + "m");
  }

  List<String> jvmFlags() {
    return List.of("-Xmx" + heap, "-XX:MaxDirectMemorySize=" + direct);
  }
}
