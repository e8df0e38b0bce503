<?xml version="1.0" encoding="UTF-8"?>
<!-- For the child JVM. At INFO, Drill would log submitted plans with their secrets. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <!-- These warn at every start, about nothing that matters here. -->
  <logger name="io.netty.bootstrap" level="ERROR"/>
  <logger name="org.apache.hadoop.util.NativeCodeLoader" level="ERROR"/>
  <logger name="org.apache.drill.exec.metrics.DrillMetrics" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
